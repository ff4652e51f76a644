/** @typedef {{ transport?: 'auto' | 'always' | 'never' }} Options */

/**
 * @param {(name: string) => string | null | undefined} header reads one of the request's
 * @param {Options} [options]
 * @returns {[string, string][]} the headers to add to the response
 */
export function headersFor(header, options) {
  const agent = header('user-agent') ?? '';
  const declared = agent.includes('botscent-check/');
  if (options?.transport !== 'always' || header('sec-fetch-dest') !== 'document' || !(declared || agent.includes('HeadlessChrome/'))) return [];
  const value = declared ? `botscent-check;${Date.now()};ua.declared-agent-token` : `;${Date.now()};ua.headless-chrome`;
  return [['Server-Timing', `botscent;desc="1;${value}"`], ['Cache-Control', 'no-store']];
}
