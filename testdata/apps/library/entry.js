/** @typedef {{ transport?: 'auto' | 'always' | 'never' }} Options */
/** @typedef {{ method: string, url: string, header: (name: string) => string | null | undefined }} Asked */

/**
 * Judges one request, and logs the verdict under BOTSCENT_DEBUG=1.
 * @param {Asked} request
 * @param {boolean} transport
 * @returns {[string, string][]} the headers to add to the response
 */
export function headersFor({ method, url, header }, transport) {
  const agent = header('user-agent') ?? '';
  const name = agent.includes('botscent-check/') ? 'botscent-check' : '';
  const reason = name ? 'ua.declared-agent-token' : agent.includes('HeadlessChrome/') ? 'ua.headless-chrome' : '';
  if (globalThis.process?.env.BOTSCENT_DEBUG === '1') {
    const { host, pathname } = new URL(url);
    console.log(`[botscent] ${method} ${host}${pathname} user-agent ${JSON.stringify(agent)}`);
    console.log(`[botscent] verdict ${reason ? `agent ${name}`.trim() : 'human'} [${reason}]`);
  }
  if (!transport || !reason || header('sec-fetch-dest') !== 'document') return [];
  return [['Server-Timing', `botscent;desc="1;${name};${Date.now()};${reason}"`], ['Cache-Control', 'no-store']];
}

/**
 * @param {Request} request
 * @returns {Asked}
 */
export function asked(request) {
  return { method: request.method, url: request.url, header: (name) => request.headers.get(name) };
}
