// Runs before the page's own scripts, and notes each use of something that answers in real time,
// which the virtual clock would leave behind. A lexical name keeps it off the window.
const botscentCheckRealTime = (() => {
  const SLOT = Symbol.for('botscent');
  // SVG's own animations are not among those that getAnimations() lists.
  const SELF_PLAYING = 'video[autoplay], audio[autoplay], animate, animateMotion, animateTransform, svg set';
  // These come from a script, a request or a visitor's input.
  const FRAMELESS_ENTRIES = { __proto__: null, mark: 1, measure: 1, navigation: 1, resource: 1, event: 1, 'first-input': 1 };
  // The methods of services that go on speaking, or answer without a promise.
  const LASTING_METHODS = {
    __proto__: null,
    ServiceWorkerContainer: { register: 1 },
    IDBFactory: { open: 1, deleteDatabase: 1 },
    StorageManager: { getDirectory: 1 },
    Geolocation: { getCurrentPosition: 1, watchPosition: 1 },
  };

  // The page may replace any of these later.
  const { apply, construct, defineProperty, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
  const { Promise: NativePromise, Proxy: NativeProxy } = window;
  const { keys } = Object;
  const { toStringTag } = Symbol;
  const { then } = Promise.prototype;
  const { get: getRoot, set: setRoot } = WeakMap.prototype;
  const soon = queueMicrotask.bind(window);
  const nextFrame = requestAnimationFrame.bind(window);
  const inDocument = { animations: Document.prototype.getAnimations, select: Document.prototype.querySelectorAll };
  const inShadow = { animations: ShadowRoot.prototype.getAnimations, select: ShadowRoot.prototype.querySelectorAll };

  /** @type {WeakMap<Element, ShadowRoot>} */
  const roots = new WeakMap();
  /** @type {Record<string, true>} */
  const services = { __proto__: null };
  let promises = 0;
  let uses = 0;
  let pending = 0;
  let lasting = false;

  /** @returns {() => void} ends the wait; calling it again does nothing */
  const begin = () => {
    let open = true;
    uses++;
    pending++;
    return () => {
      if (open) pending--;
      open = false;
    };
  };

  /** @typedef {(call: (args: unknown[]) => any, args: any[]) => unknown} Around */

  /**
   * @param {Record<string, any>} owner
   * @param {string} name of a function or a constructor
   * @param {Around} around
   */
  const watchOne = (owner, name, around) => {
    const original = owner[name];
    const watched = new NativeProxy(original, {
      __proto__: null,
      apply: (_, self, args) => around((given) => apply(original, self, given), args),
      construct: (_, args, made) => around((given) => construct(original, given, made === watched ? original : made), args),
    });
    // Unlike an assignment, this does not throw at a page that has frozen the owner.
    defineProperty(owner, name, { __proto__: null, value: watched });
    if (original.prototype?.constructor === original) original.prototype.constructor = watched;
  };

  /**
   * @param {Record<string, any> | undefined} owner
   * @param {string} names with spaces between them
   * @param {Around} around
   */
  const watch = (owner, names, around) => {
    for (const name of names.split(' ')) if (typeof owner?.[name] === 'function') watchOne(owner, name, around);
  };

  /** @type {Around} for what can speak at any later time */
  const forGood = (call, args) => {
    lasting = true;
    return call(args);
  };

  /** @returns {boolean} whether more promises are open than the page half's probes, which are waited for anyway, explain */
  const pageAwaits = () => {
    let unexplained = promises;
    try {
      const probes = promises > 0 ? window[SLOT].diagnostics().probes : {};
      for (const name in probes) if (probes[name] === 'pending') unexplained--;
    } catch {
      // Without a page half, all of them are the page's.
    }
    return unexplained > 0;
  };

  /** @type {Around} for what may answer with a promise */
  const untilSettled = (call, args) => {
    const answer = call(args);
    if (!(answer instanceof NativePromise)) return answer;
    promises++;
    // A probe is marked as pending only once its call has returned.
    soon(() => pageAwaits() && uses++);
    return apply(then, answer, [
      (/** @type {unknown} */ value) => (promises--, watchService(value)),
      (/** @type {unknown} */ error) => {
        promises--;
        throw error;
      },
    ]);
  };

  /**
   * Watches every method of a platform object when the page first gets hold of one, so that no
   * list of them is needed, and a page pays only for those that it uses.
   * @template T
   * @param {T} service
   * @returns {T}
   */
  const watchService = (service) => {
    const prototype = typeof service === 'object' && service !== null ? getPrototypeOf(service) : null;
    const kind = prototype && getOwnPropertyDescriptor(prototype, toStringTag)?.value;
    if (typeof kind !== 'string' || kind in services) return service;
    services[kind] = true;
    // The platform's members are enumerable. Those of the language and of a class are not.
    const names = keys(prototype);
    for (let i = 0; i < names.length; i++) {
      if (typeof getOwnPropertyDescriptor(prototype, names[i]).value !== 'function') continue;
      watchOne(prototype, names[i], LASTING_METHODS[kind]?.[names[i]] ? forGood : untilSettled);
    }
    return service;
  };

  /**
   * @param {object} owner
   * @param {string[]} names of the getters that hand out services; any other name is passed over
   */
  const watchGetters = (owner, names) => {
    const handler = { __proto__: null, apply: (/** @type {Function} */ get, /** @type {unknown} */ self) => watchService(apply(get, self, [])) };
    for (const name of names) {
      const get = getOwnPropertyDescriptor(owner, name)?.get;
      if (get) defineProperty(owner, name, { get: new NativeProxy(get, handler) });
    }
  };

  /** @type {Around} for a PerformanceObserver, most of whose entries come with some later frame */
  const byEntryType = (call, args) => {
    const answer = call(args);
    const types = args[0].entryTypes ?? [args[0].type];
    for (let i = 0; i < types.length; i++) lasting ||= !(types[i] in FRAMELESS_ENTRIES);
    return answer;
  };

  /** @type {Around} for attachShadow, since nothing else leads to a closed root */
  const keepRoot = (call, args) => {
    const root = call(args);
    apply(setRoot, roots, [root.host, root]);
    return root;
  };

  /** @type {Around} for what first speaks in the next frame */
  const untilPainted = (call, args) => {
    const end = begin();
    nextFrame(() => nextFrame(end));
    return call(args);
  };

  /**
   * @param {string} request
   * @param {string} cancel
   */
  const watchCallbacks = (request, cancel) => {
    /** @type {Record<number, () => void>} */
    const ends = { __proto__: null };
    /** @param {number} id */
    const end = (id) => {
      ends[id]?.();
      delete ends[id];
    };
    watch(window, request, (call, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return call(args);
      args[0] = (/** @type {unknown} */ when) => (end(id), callback(when));
      const id = call(args);
      ends[id] = begin();
      return id;
    });
    watch(window, cancel, (call, args) => (end(args[0]), call(args)));
  };

  const methods = (/** @type {string} */ name) => window[name]?.prototype;
  watch(window, 'WebSocket WebSocketStream WebTransport RTCPeerConnection Worker SharedWorker AudioContext OfflineAudioContext', forGood);
  watch(window, 'FileReader CompressionStream DecompressionStream Animation open', forGood);
  watch(methods('Element'), 'animate', forGood);
  watch(methods('Document'), 'startViewTransition', forGood);
  watch(methods('HTMLMediaElement'), 'play load', forGood);
  watch(methods('HTMLCanvasElement'), 'toBlob', forGood);
  watch(methods('BroadcastChannel'), 'postMessage', forGood);
  watch(methods('History'), 'back forward go', forGood);
  watch(window, 'createImageBitmap', untilSettled);
  watch(window.WebAssembly, 'compile instantiate compileStreaming instantiateStreaming', untilSettled);
  watchService(navigator);
  watchGetters(Navigator.prototype, keys(Navigator.prototype));
  watchGetters(window, ['caches', 'cookieStore', 'indexedDB']);
  watchGetters(Crypto.prototype, ['subtle']);
  watchGetters(Document.prototype, ['fonts']);
  watch(methods('Document'), 'hasStorageAccess requestStorageAccess', untilSettled);
  watch(methods('FontFace'), 'load', untilSettled);
  watch(methods('OffscreenCanvas'), 'convertToBlob', untilSettled);
  watch(window.Notification, 'requestPermission', untilSettled);
  watch(window.PublicKeyCredential, 'isUserVerifyingPlatformAuthenticatorAvailable isConditionalMediationAvailable getClientCapabilities', untilSettled);
  watch(methods('Blob'), 'text arrayBuffer bytes', untilSettled);
  watch(methods('HTMLImageElement'), 'decode', untilSettled);
  watch(methods('IntersectionObserver'), 'observe', untilPainted);
  watch(methods('ResizeObserver'), 'observe', untilPainted);
  watch(window, 'scroll scrollTo scrollBy', untilPainted);
  watch(methods('Element'), 'scroll scrollTo scrollBy scrollIntoView', untilPainted);
  watch(methods('PerformanceObserver'), 'observe', byEntryType);
  watch(methods('Element'), 'attachShadow', keepRoot);
  watchCallbacks('requestAnimationFrame', 'cancelAnimationFrame');
  watchCallbacks('requestIdleCallback', 'cancelIdleCallback');

  /**
   * @param {Document | ShadowRoot} root
   * @returns {boolean} whether something moves or plays in it, or in a shadow root beneath it
   */
  const moves = (root) => {
    const { animations, select } = root === document ? inDocument : inShadow;
    const running = apply(animations, root, []);
    for (let i = 0; i < running.length; i++) if (running[i].playState === 'running') return true;
    if (apply(select, root, [SELF_PLAYING]).length > 0) return true;
    const elements = apply(select, root, ['*']);
    for (let i = 0; i < elements.length; i++) {
      const shadow = elements[i].shadowRoot ?? apply(getRoot, roots, [elements[i]]);
      if (shadow && moves(shadow)) return true;
    }
    return false;
  };

  /** @returns {{uses: number, pending: boolean, lasting: boolean}} */
  return () => ({ uses, pending: lasting || pending > 0 || pageAwaits() || moves(document), lasting });
})();
