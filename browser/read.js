// Reads the page half in the page's own world. The page may have replaced any built-in, so this
// leans on syntax alone, and bounds all that it returns.
(() => {
  const MAX_TEXT = 80;
  const MAX_ITEMS = 64;
  let cut = false;

  /** @typedef {{diagnostics: () => Record<string, unknown>, verdict: () => Record<string, unknown>}} Instance */

  /**
   * @template T
   * @param {() => T} read
   * @returns {T | null} null when the page made it throw
   */
  const attempt = (read) => {
    try {
      return read();
    } catch {
      return null;
    }
  };

  /**
   * @param {unknown} value
   * @returns {string | null}
   */
  const text = (value) => (typeof value === 'string' && value.length <= MAX_TEXT ? value : null);

  /**
   * @param {object} source an object or an array
   * @param {(value: unknown) => boolean} matters says which values are kept past the limit, up to twice it
   * @returns {Record<string, string | null>} its own text values
   */
  const texts = (source, matters) => {
    const copy = { __proto__: null };
    const inherited = [];
    let count = 0;
    for (const key in source) {
      const polluted = key in inherited && inherited[key] === source[key];
      if (polluted) continue;
      const limit = matters(source[key]) ? 2 * MAX_ITEMS : MAX_ITEMS;
      if (text(key) && count < limit) (copy[key] = text(source[key])), count++;
      else cut = true;
    }
    return copy;
  };

  /** @returns {Instance | undefined} found without Symbol.for, for a page that replaced it */
  const search = () => {
    const keys = Object.getOwnPropertySymbols(window);
    for (let i = 0; i < keys.length; i++) if (keys[i].description === 'botscent') return window[keys[i]];
  };

  /** @type {Instance | null | undefined} */
  const instance = attempt(() => window[Symbol.for('botscent')]) ?? attempt(search);
  if (instance == null) return { present: false };
  return {
    present: true,
    diagnostics: attempt(() => {
      const { version, started, startedAt, transport, probes } = instance.diagnostics();
      return {
        version: text(version),
        started: typeof started === 'boolean' ? started : null,
        startedAt: typeof startedAt === 'number' && startedAt >= 0 && startedAt < 1e9 ? startedAt : null,
        transport: text(transport),
        probes: typeof probes === 'object' && probes !== null ? texts(probes, (state) => state === 'failed') : null,
        cut,
      };
    }),
    verdict: attempt(() => {
      const { type, reasons } = instance.verdict();
      return { type: text(type), reasons: typeof reasons === 'object' && reasons !== null ? texts(reasons, (reason) => reason === 'browser.webdriver-flag') : null };
    }),
  };
})();
