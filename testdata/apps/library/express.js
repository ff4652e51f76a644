import { headersFor } from './entry.js';

/**
 * @param {import('./entry.js').Options} [options]
 * @returns {import('express').RequestHandler}
 */
export function botscent(options) {
  return (request, response, next) => {
    const asked = { method: request.method, url: `http://${request.get('host')}${request.originalUrl}`, header: (name) => request.get(name) };
    for (const [name, value] of headersFor(asked, options?.transport === 'always')) response.set(name, value);
    next();
  };
}
