export const pages = ['blog', 'docs'].flatMap((section) => Array.from({ length: 150 }, (_, n) => ({ section, slug: `page-${n}` })));
