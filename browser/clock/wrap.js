// Wraps the platform's functions. A page may replace any built-in, so all that runs inside one of its
// calls leans on syntax and on copies taken here. Only step() uses built-ins freely: it may fail.

const { apply, construct, defineProperty, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
const { Promise: NativePromise, Proxy: NativeProxy } = window;

/** @typedef {(call: (args: unknown[]) => any, args: any[], self: any) => unknown} Around */

/**
 * A proxy still looks like native code to a page that asks.
 * @param {Function} original
 * @param {Around} around
 * @returns {any}
 */
const wrapped = (original, around) => {
  const proxy = new NativeProxy(original, {
    __proto__: null,
    apply: (_, self, args) => around((given) => apply(original, self, given), args, self),
    construct: (_, args, made) => around((given) => construct(original, given, made === proxy ? original : made), args, made),
  });
  return proxy;
};

/**
 * @param {Record<string, any>} owner
 * @param {string} name of a function or a constructor
 * @param {Around} around
 */
const wrapOne = (owner, name, around) => {
  const original = owner[name];
  const value = wrapped(original, around);
  // Unlike an assignment, this does not throw at a page that has frozen the owner.
  defineProperty(owner, name, { __proto__: null, value });
  if (original.prototype?.constructor === original) original.prototype.constructor = value;
};

/**
 * @param {Record<string, any> | undefined} owner
 * @param {string} names with spaces between them; one that this Chrome lacks is passed over
 * @param {Around} around
 */
const wrap = (owner, names, around) => {
  for (const name of names.split(' ')) if (typeof owner?.[name] === 'function') wrapOne(owner, name, around);
};

/**
 * @param {object} owner
 * @param {'get' | 'set'} kind
 * @param {string} names as for wrap
 * @param {Around} around
 */
const wrapAccessors = (owner, kind, names, around) => {
  for (const name of names.split(' ')) {
    const original = getOwnPropertyDescriptor(owner, name)?.[kind];
    if (original) defineProperty(owner, name, { [kind]: wrapped(original, around) });
  }
};

/** @param {string} name of an interface */
const methods = (name) => window[name]?.prototype;
