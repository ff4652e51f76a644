// Runs before the page's own scripts, and notes each use of something that answers in real time,
// which the virtual clock would leave behind. A lexical name keeps it off the window.
const botscentCheckRealTime = (() => {
  const { apply, construct } = Reflect;
  const nextFrame = requestAnimationFrame.bind(window);
  const animations = Document.prototype.getAnimations;
  const select = Document.prototype.querySelector;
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
   * @param {Record<string, any> | undefined} owner
   * @param {string} names of functions or constructors, with spaces between them
   * @param {Around} around
   */
  const watch = (owner, names, around) => {
    for (const name of names.split(' ')) {
      if (typeof owner?.[name] !== 'function') continue;
      const original = owner[name];
      const watched = new Proxy(original, {
        apply: (_, self, args) => around((given) => apply(original, self, given), args),
        construct: (_, args, made) => around((given) => construct(original, given, made === watched ? original : made), args),
      });
      owner[name] = watched;
      if (original.prototype?.constructor === original) original.prototype.constructor = watched;
    }
  };

  /** @type {Around} for what can speak at any later time */
  const forGood = (call, args) => {
    lasting = true;
    return call(args);
  };

  /** @type {Around} for what answers once, with a promise */
  const untilSettled = (call, args) => {
    const promise = call(args);
    return promise.finally(begin());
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
  watch(methods('ServiceWorkerContainer'), 'register', forGood);
  watch(methods('IDBFactory'), 'open deleteDatabase', forGood);
  watch(methods('Element'), 'animate', forGood);
  watch(methods('Document'), 'startViewTransition', forGood);
  watch(methods('HTMLMediaElement'), 'play load', forGood);
  watch(methods('HTMLCanvasElement'), 'toBlob', forGood);
  watch(methods('Geolocation'), 'getCurrentPosition watchPosition', forGood);
  watch(window, 'createImageBitmap', untilSettled);
  watch(window.WebAssembly, 'compile instantiate compileStreaming instantiateStreaming', untilSettled);
  watch(methods('SubtleCrypto'), 'digest encrypt decrypt sign verify generateKey deriveKey deriveBits importKey', untilSettled);
  watch(methods('CacheStorage'), 'open match keys has', untilSettled);
  watch(methods('Cache'), 'match put add addAll keys', untilSettled);
  watch(methods('CookieStore'), 'get getAll set delete', untilSettled);
  watch(methods('StorageManager'), 'getDirectory', forGood);
  watch(methods('LockManager'), 'request', untilSettled);
  watch(methods('Blob'), 'text arrayBuffer bytes', untilSettled);
  watch(methods('HTMLImageElement'), 'decode', untilSettled);
  watch(methods('IntersectionObserver'), 'observe', untilPainted);
  watch(methods('ResizeObserver'), 'observe', untilPainted);
  watch(window, 'scroll scrollTo scrollBy', untilPainted);
  watch(methods('Element'), 'scroll scrollTo scrollBy scrollIntoView', untilPainted);
  watchCallbacks('requestAnimationFrame', 'cancelAnimationFrame');
  watchCallbacks('requestIdleCallback', 'cancelIdleCallback');

  /** @returns {{uses: number, pending: boolean, lasting: boolean}} */
  return () => {
    const running = apply(animations, document, []);
    let animated = false;
    for (let i = 0; i < running.length; i++) animated ||= running[i].playState === 'running';
    return { uses, pending: pending > 0 || animated, lasting: lasting || apply(select, document, ['video[autoplay], audio[autoplay]']) !== null };
  };
})();
