import type { NextMiddleware } from 'next/server';

type Options = { transport?: 'auto' | 'always' | 'never' };

export function withBotscent(first?: NextMiddleware | Options, options?: Options): NextMiddleware;
export const proxy: NextMiddleware;
