// Notes each use of something that answers in real time, which a skip would leave behind.

const { keys } = Object;
const { toStringTag } = Symbol;
const { then } = Promise.prototype;

/** The methods of services that go on speaking, or answer without a promise. */
const LASTING_METHODS = {
  __proto__: null,
  ServiceWorkerContainer: { __proto__: null, register: 'service-worker' },
  IDBFactory: { __proto__: null, open: 'storage', deleteDatabase: 'storage' },
  StorageManager: { __proto__: null, getDirectory: 'storage' },
  Geolocation: { __proto__: null, getCurrentPosition: 'browser', watchPosition: 'browser' },
};

/** @type {Record<string, true>} the kinds whose methods are watched */
const services = { __proto__: null };
/** Whether the page has taken hold of an answer's body as a stream, whose reading cannot be followed. */
let streams = false;

/**
 * @param {Wait} wait
 * @returns {Around} for what may answer with a promise
 */
const untilSettled = (wait) => (call, args) => {
  const answer = call(args);
  if (!(answer instanceof NativePromise)) return answer;
  const end = begin(wait);
  return apply(then, answer, [
    (/** @type {unknown} */ value) => (end(), watchService(value, wait)),
    (/** @type {unknown} */ error) => {
      end();
      throw error;
    },
  ]);
};

/**
 * Watches every method of a platform object when the page first gets hold of one, so that no
 * list of them is needed, and a page pays only for those that it uses.
 * @template T
 * @param {T} service
 * @param {Wait} wait
 * @returns {T}
 */
const watchService = (service, wait) => {
  const prototype = typeof service === 'object' && service !== null ? getPrototypeOf(service) : null;
  const kind = prototype && getOwnPropertyDescriptor(prototype, toStringTag)?.value;
  if (typeof kind !== 'string' || kind in services) return service;
  services[kind] = true;
  // The platform's members are enumerable. Those of the language and of a class are not.
  const names = keys(prototype);
  for (let i = 0; i < names.length; i++) {
    if (typeof getOwnPropertyDescriptor(prototype, names[i]).value !== 'function') continue;
    const speaks = LASTING_METHODS[kind]?.[names[i]];
    wrapOne(prototype, names[i], speaks ? forGood(speaks) : untilSettled(wait));
  }
  return service;
};

/**
 * @param {string} request
 * @param {string} cancel
 * @param {Wait} wait
 */
const watchCallbacks = (request, cancel, wait) => {
  /** @type {Record<number, () => void>} */
  const ends = { __proto__: null };
  /** @param {number} id */
  const end = (id) => {
    ends[id]?.();
    delete ends[id];
  };
  wrap(window, request, (call, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return call(args);
    args[0] = (/** @type {unknown} */ when) => (end(id), callback(typeof when === 'number' ? when + skipped : when));
    const id = call(args);
    ends[id] = begin(wait);
    return id;
  });
  wrap(window, cancel, (call, args) => (end(args[0]), call(args)));
};

const realFrame = requestAnimationFrame.bind(window);
const realTask = scheduler.postTask.bind(scheduler);
watchCallbacks('requestAnimationFrame', 'cancelAnimationFrame', 'animation-frames');
watchCallbacks('requestIdleCallback', 'cancelIdleCallback', 'idle');

wrap(window, 'WebSocket WebSocketStream', forGood('socket'));
// An EventSource whose request has ended makes another by itself.
wrap(window, 'EventSource WebTransport RTCPeerConnection', forGood('connection'));
wrap(window, 'Worker SharedWorker', forGood('worker'));
wrap(window, 'Audio AudioContext OfflineAudioContext AudioDecoder AudioEncoder VideoDecoder VideoEncoder SpeechSynthesisUtterance', forGood('media'));
wrap(methods('HTMLMediaElement'), 'play load', forGood('media'));
wrap(window, 'open', forGood('window'));
wrap(methods('BroadcastChannel'), 'postMessage', forGood('window'));
wrap(methods('History'), 'back forward go', forGood('navigation'));
wrap(methods('Navigation'), 'back forward traverseTo', forGood('navigation'));
wrap(methods('Document'), 'startViewTransition', forGood('animation'));
wrap(methods('Element'), 'startViewTransition', forGood('animation'));
wrap(window, 'FileReader CompressionStream DecompressionStream ImageDecoder PaymentRequest', forGood('browser'));
wrap(methods('HTMLCanvasElement'), 'toBlob', forGood('browser'));
wrap(methods('Blob'), 'stream', forGood('browser'));
wrap(window.Temporal?.Now, 'instant plainDateTimeISO plainTimeISO zonedDateTimeISO', forGood('browser'));
wrap(Atomics, 'waitAsync', forGood('browser'));

const untilAnswered = untilSettled('browser');
/** @type {Around} for a getter that hands out a service */
const handsOut = (call, args) => watchService(call(args), 'browser');
watchService(navigator, 'browser');
wrapAccessors(Navigator.prototype, 'get', keys(Navigator.prototype).join(' '), handsOut);
wrapAccessors(window, 'get', 'caches cookieStore indexedDB scheduler', handsOut);
wrapAccessors(Crypto.prototype, 'get', 'subtle', handsOut);
wrapAccessors(Document.prototype, 'get', 'fonts', handsOut);
wrap(window, 'createImageBitmap', untilAnswered);
wrap(window.WebAssembly, 'compile instantiate compileStreaming instantiateStreaming', untilAnswered);
wrap(methods('Document'), 'hasStorageAccess requestStorageAccess', untilAnswered);
wrap(methods('FontFace'), 'load', untilAnswered);
wrap(methods('OffscreenCanvas'), 'convertToBlob', untilAnswered);
wrap(window.Notification, 'requestPermission', untilAnswered);
wrap(window.PublicKeyCredential, 'isUserVerifyingPlatformAuthenticatorAvailable isConditionalMediationAvailable getClientCapabilities', untilAnswered);
wrap(methods('Blob'), 'text arrayBuffer bytes', untilAnswered);
wrap(methods('HTMLImageElement'), 'decode', untilAnswered);

watchService(new Response(), 'request');
wrap(window, 'fetch', untilSettled('request'));
wrapAccessors(Response.prototype, 'get', 'body', (call, args) => ((streams = true), call(args)));

// Messages to itself are how a page, or React, works on in slices.
wrap(methods('MessagePort'), 'postMessage', (call, args) => (stir(), call(args)));
addEventListener('message', () => stir(), true);
