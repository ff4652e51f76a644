import { asked, headersFor } from './entry.js';

/** @type {import('./workers.js').withBotscent} */
export function withBotscent(handler, options) {
  return async (request, ...rest) => {
    const headers = headersFor(asked(request), options?.transport !== 'never');
    const answer = await handler(request, ...rest);
    const response = headers.length > 0 ? new Response(answer.body, answer) : answer;
    for (const [name, value] of headers) response.headers.set(name, value);
    return response;
  };
}
