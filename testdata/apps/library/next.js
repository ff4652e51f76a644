import { NextResponse } from 'next/server';
import { asked, headersFor } from './entry.js';

/** @type {import('./next.js').withBotscent} */
export function withBotscent(first, second) {
  const [handler, options] = typeof first === 'function' ? [first, second] : [undefined, first];
  return async (request, event) => {
    const response = (await handler?.(request, event)) ?? NextResponse.next();
    for (const [name, value] of headersFor(asked(request), options?.transport === 'always')) response.headers.set(name, value);
    return response;
  };
}

export const proxy = withBotscent();
