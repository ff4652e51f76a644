// One step skips to the page's next timer or animation event, and lets the page come to rest in real time.

/** Moves an animation past its event, not just up to it. */
const PAST_EVENT_MS = 1;

/** When an animation next has an event, and when the last frame was drawn, on the page's clock. */
let animationDue = Infinity;
let drawnAt = 0;
/** The activity at which the page was last at rest. */
let restedAt = -1;

const skip = () => {
  const milliseconds = ceil(Math.min(nextTimer(), animationDue) - now());
  if (milliseconds <= 0) return;
  const animations = runningAnimations();
  skipTimers(milliseconds);
  for (const animation of animations) animation.currentTime += milliseconds * animation.playbackRate;
  stir(animations.length > 0 ? 1 : 0);
};

/** @returns {Wait} what a page with nothing left to run still does in real time, or '' */
const renderingWait = () => {
  watchRoots();
  const animations = runningAnimations();
  const missedEvent = animationDue > drawnAt && animationDue - PAST_EVENT_MS <= now();
  if (missedEvent || animations.some((animation) => animation.pending)) stir(1);
  animationDue = now() + PAST_EVENT_MS + animations.reduce((first, animation) => Math.min(first, untilEvent(animation)), Infinity);
  return animations.some(mustPlay) ? 'animation' : markupWait();
};

/**
 * @param {number} patience in real milliseconds
 * @returns {Promise<Wait>} what keeps the page from its rest, or ''
 */
const rest = async (patience) => {
  let late = false;
  let giveUp = () => {};
  const timer = realTimeout(() => ((late = true), giveUp()), patience);
  /** @param {(done: () => void) => void} start */
  const until = (start) => new NativePromise((resolve) => start((giveUp = () => resolve())));
  try {
    while (!late && !lasting) {
      const before = activity;
      if (framesWanted > 0) {
        await until(realFrame);
        if (late) break;
        framesWanted--;
        drawnAt = now();
      }
      // Every other task that is ready runs before one of this priority.
      await until((done) => realTask(done, { __proto__: null, priority: 'background' }));
      if (late || framesWanted > 0 || activity !== before) continue;
      if (keys(pending).length > 0 || nextTimer() <= now()) {
        await until((done) => (onActivity = done));
        continue;
      }
      const wait = renderingWait();
      if (wait || activity === before) return wait;
    }
    return lasting || keys(pending)[0] || 'changes';
  } finally {
    realClear(timer);
  }
};

/**
 * @typedef {object} Order
 * @property {number} left how much of its time the page has left, in milliseconds
 * @property {number} patience how long to wait for its rest
 * @property {boolean} skip allows a skip, if the page is still at the rest that the last step found
 * @property {boolean} traffic says that a request has begun or ended since the last step
 */

/**
 * @param {Order} order
 * @returns {Promise<{skipped: number, wait: Wait, lasting: boolean, streams: boolean, finished: boolean}>}
 *   finished means at rest, with nothing to come in the time that is left
 */
const step = async (order) => {
  const end = now() + order.left;
  let wait = '';
  let finished = false;
  try {
    if (navigator.serviceWorker?.controller) lasting ||= 'service-worker';
    watchRoots();
    if (order.traffic) changed();
    if (order.skip && activity === restedAt) skip();
    wait = await rest(Math.min(order.patience, end - now()));
    finished = !wait && Math.min(nextTimer(), animationDue) > end;
  } catch {
    wait = lasting ||= 'unwatched';
  }
  restedAt = wait ? -1 : activity;
  return { __proto__: null, skipped, wait, lasting: lasting !== '', streams, finished };
};
