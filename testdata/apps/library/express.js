import { headersFor } from './entry.js';

/**
 * @param {import('./entry.js').Options} [options]
 * @returns {import('express').RequestHandler}
 */
export function botscent(options) {
  return (request, response, next) => {
    for (const [name, value] of headersFor((name) => request.get(name), options)) response.set(name, value);
    next();
  };
}
