// The page's clock is the real one plus the time that was skipped. Each of its timers is a real
// one too, set again after a skip, so a page that is left alone runs as it would without us.

const realNow = performance.now.bind(performance);
const realTimeout = setTimeout.bind(window);
const realClear = clearTimeout.bind(window);
const { ceil } = Math;

/** Whole milliseconds, so that Date and performance.now() keep in step. */
let skipped = 0;
const now = () => realNow() + skipped;

/** @typedef {{due: number, fire: () => void, realId: number}} Timer */
/** @type {Record<number, Timer>} by the id that the page knows */
const timers = { __proto__: null };

/**
 * @param {boolean} repeats
 * @returns {Around} for setTimeout or setInterval
 */
const setTimer = (repeats) => (call, args) => {
  if (args.length === 0) return call(args);
  const { 0: handler, 1: given } = args;
  const delay = (given | 0) > 0 ? given | 0 : 0;
  const rest = { __proto__: null, length: args.length - 2 };
  for (let i = 0; i < rest.length; i++) rest[i] = args[i + 2];
  const fire = () => {
    if (repeats) {
      const time = now();
      // Like Chrome, this keeps the beat, and drops the ticks that it was too late for.
      timer.due = time + delay - (time > timer.due ? (time - timer.due) % (delay || 1) : time - timer.due);
      timer.realId = realTimeout(fire, ceil(timer.due - time));
    } else {
      delete timers[id];
    }
    stir();
    if (typeof handler === 'function') apply(handler, window, rest);
    else setCode(handler);
  };
  const timer = { due: now() + delay, fire, realId: realTimeout(fire, delay) };
  const id = timer.realId;
  timers[id] = timer;
  return id;
};

/** @param {unknown} code a timer's text, which only Chrome can run under the page's policy */
const setCode = (code) => {
  realTimeout(code);
  realTimeout(begin('changes'));
};

wrap(window, 'setTimeout', setTimer(false));
wrap(window, 'setInterval', setTimer(true));
wrap(window, 'clearTimeout clearInterval', (_, args) => {
  const id = args[0] | 0;
  if (id in timers) realClear(timers[id].realId);
  delete timers[id];
});

const { AbortController: NativeController, DOMException: NativeException, setTimeout: pageTimeout } = window;
wrap(AbortSignal, 'timeout', (call, args) => {
  call(args); // throws at a wrong argument
  const controller = new NativeController();
  pageTimeout(() => controller.abort(new NativeException('signal timed out', 'TimeoutError')), args[0] < 2 ** 31 ? args[0] : 2 ** 31 - 1);
  return controller.signal;
});

/** @type {Around} for what tells the time */
const later = (call, args) => {
  const time = call(args);
  return typeof time === 'number' ? time + skipped : time;
};
const { Date: NativeDate } = window;
wrap(Date, 'now', later);
const { now: pageDate } = Date;
wrap(window, 'Date', (call, args) => {
  const answer = call(args.length === 0 ? [pageDate()] : args);
  return typeof answer === 'string' ? `${new NativeDate(pageDate())}` : answer; // called without new
});
wrap(methods('Performance'), 'now', later);
wrapAccessors(Event.prototype, 'get', 'timeStamp', later);
wrapAccessors(AnimationTimeline.prototype, 'get', 'currentTime', later);
wrapAccessors(Animation.prototype, 'get', 'startTime', later);
wrapAccessors(Animation.prototype, 'set', 'startTime', (call, args) => call(typeof args[0] === 'number' ? [args[0] - skipped] : args));

/** @returns {number} when the next timer is due */
const nextTimer = () => Object.values(timers).reduce((first, timer) => Math.min(first, timer.due), Infinity);

/** @param {number} milliseconds */
const skipTimers = (milliseconds) => {
  const inOrder = Object.values(timers).sort((a, b) => a.due - b.due);
  skipped += milliseconds;
  const time = now();
  for (let i = 0; i < inOrder.length; i++) {
    realClear(inOrder[i].realId);
    inOrder[i].realId = realTimeout(inOrder[i].fire, ceil(inOrder[i].due - time));
  }
};
