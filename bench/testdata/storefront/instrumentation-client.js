import 'botscent/auto';
