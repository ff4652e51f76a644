// Runs before the page's own scripts, and keeps the cookies that they read or write: an error can
// quote one that is gone from the jar by the end. A lexical name keeps it off the window.
const botscentCheckCookies = (() => {
  const MAX_CHARS = 256 * 1024;
  const { apply, defineProperty, getOwnPropertyDescriptor } = Reflect;
  const { then } = Promise.prototype;
  const { split } = String.prototype;
  /** @type {Record<string, true>} */
  const known = { __proto__: null };
  let lines = '';

  /** @param {string} pair a name, "=" and a value */
  const keep = (pair) => {
    if (lines.length > MAX_CHARS || pair in known) return;
    known[pair] = true;
    lines += pair + '\n';
  };

  const { get, set } = getOwnPropertyDescriptor(Document.prototype, 'cookie');
  defineProperty(Document.prototype, 'cookie', {
    get: new Proxy(get, {
      __proto__: null,
      apply(_, self) {
        const all = apply(get, self, []);
        const pairs = apply(split, all, [';']);
        for (let i = 0; i < pairs.length; i++) keep(pairs[i]);
        return all;
      },
    }),
    set: new Proxy(set, {
      __proto__: null,
      apply(_, self, args) {
        const line = `${args[0]}`;
        keep(apply(split, line, [';'])[0]);
        apply(set, self, [line]);
      },
    }),
  });

  /** @param {any} cookie as the Cookie Store API gives or takes it */
  const keepItem = (cookie) => typeof cookie?.value === 'string' && keep('=' + cookie.value);
  /** @param {any} found one cookie, a list of them, or none */
  const keepFound = (found) => {
    keepItem(found);
    for (let i = 0; i < found?.length; i++) keepItem(found[i]);
    return found;
  };
  const store = window.CookieStore?.prototype;
  for (const name of store ? ['get', 'getAll', 'set'] : []) {
    store[name] = new Proxy(store[name], {
      __proto__: null,
      apply(original, self, args) {
        keepItem(args.length > 1 ? { value: args[1] } : args[0]);
        return apply(then, apply(original, self, args), [keepFound]);
      },
    });
  }

  /** @returns {string | null} null when there were too many to keep */
  return () => (lines.length > MAX_CHARS ? null : lines);
})();
