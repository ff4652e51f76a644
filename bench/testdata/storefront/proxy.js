import { withBotscent } from 'botscent/next';

export const proxy = withBotscent({ transport: 'always' });
export const config = { matcher: '/((?!_next).*)' };
