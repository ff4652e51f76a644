// Follows what answers with a frame: observers, scrolling and animations. Observers get real frames
// after each change. Animations are moved on with the clock, and their events count as timers.

/** A paint is reported once it has reached the screen, and a smooth scroll starts there. */
const FRAMES_TO_SCREEN = 3;
/** These come from a script, a request or a visitor's input. */
const FRAMELESS_ENTRIES = { __proto__: null, mark: 1, measure: 1, navigation: 1, resource: 1, event: 1, 'first-input': 1 };
/** The parts of a keyframe that move nothing, and those that move only their element and what is in it. */
const MOVES_NOTHING = /^(offset|computedOffset|easing|composite|opacity|visibility|filter|.*[cC]olor|.*Shadow|(background|stroke|fill|outline|mask).*)$/;
const MOVES_ITSELF = /^(transform.*|rotate|scale|translate|clipPath)$/;

const { add } = Set.prototype;
/** @type {Set<Document | ShadowRoot>} */
const roots = new Set([document]);
/** @type {Set<Element>} all whose size or place an observer has asked about */
const observed = new Set();
/** @type {Set<Animation>} those that scripts made, which need not belong to a root */
const scripted = new Set();
let framesAfterChange = 1;
let rootsMayBeNew = true;

/** Something on the page may look different. */
const changed = () => {
  rootsMayBeNew = true;
  stir(framesAfterChange);
};
const mutations = new MutationObserver(changed);

wrap(methods('Element'), 'attachShadow', (call, args) => {
  const root = call(args);
  apply(add, roots, [root]); // nothing else leads to a closed one
  changed();
  return root;
});

wrap(window, 'IntersectionObserver ResizeObserver PerformanceObserver', (call, args) => {
  if (typeof args[0] === 'function') args[0] = wrapped(args[0], (report, entries) => (stir(), report(entries)));
  if (args[1]?.delay) lasting ||= 'observer';
  return call(args);
});
for (const observer of ['IntersectionObserver', 'ResizeObserver']) {
  wrap(methods(observer), 'observe', (call, args) => {
    call(args);
    apply(add, observed, [args[0]]);
    framesAfterScript = 1; // a script can change styles without a mutation
    stir();
  });
}
wrap(methods('PerformanceObserver'), 'observe', (call, args) => {
  call(args);
  const types = args[0].entryTypes ?? [args[0].type];
  for (let i = 0; i < types.length; i++) if (!(types[i] in FRAMELESS_ENTRIES)) framesAfterChange = FRAMES_TO_SCREEN;
  stir(framesAfterChange);
});

/** @type {Around} */
const scrolls = (call, args) => (stir(FRAMES_TO_SCREEN), call(args));
wrap(window, 'scroll scrollTo scrollBy', scrolls);
wrap(methods('Element'), 'scroll scrollTo scrollBy scrollIntoView scrollIntoViewIfNeeded', scrolls);
wrap(methods('HTMLElement'), 'focus', scrolls);
wrapAccessors(Element.prototype, 'set', 'scrollTop scrollLeft', scrolls);
for (const type of ['scroll', 'hashchange']) addEventListener(type, () => stir(FRAMES_TO_SCREEN), true);

wrap(methods('Element'), 'animate', (call, args) => {
  const animation = call(args);
  apply(add, scripted, [animation]);
  stir(1);
  return animation;
});
// Its events come with the next frame.
wrap(methods('Animation'), 'play reverse finish cancel pause', (call, args, self) => (call(args), apply(add, scripted, [self]), stir(1)));

/** Finds the shadow roots that markup declared, and follows the changes in every root. */
const watchRoots = () => {
  if (!rootsMayBeNew) return;
  rootsMayBeNew = false;
  for (const root of roots) {
    mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const element of root.querySelectorAll('*')) if (element.shadowRoot) roots.add(element.shadowRoot);
  }
};

/** @returns {Animation[]} those that time moves, which leaves out those that follow a scroll */
const runningAnimations = () =>
  [...new Set([...scripted, ...[...roots].flatMap((root) => root.getAnimations())])].filter(
    (animation) => animation.playState === 'running' && animation.timeline instanceof DocumentTimeline && animation.effect,
  );

/**
 * @param {Animation} animation
 * @returns {number} milliseconds until it starts, repeats or ends
 */
const untilEvent = ({ effect, playbackRate }) => {
  const { localTime, delay, duration, activeDuration, endTime } = effect.getComputedTiming();
  const repeat = localTime + duration - ((localTime - delay) % duration);
  const moments = localTime < delay ? [delay, endTime] : [repeat, delay + activeDuration, endTime];
  return (Math.min(...moments.filter((moment) => moment > localTime)) - localTime) / playbackRate;
};

/**
 * @param {Node | null} outer
 * @param {any} node
 * @returns {boolean} also across shadow roots
 */
const encloses = (outer, node) => Boolean(node) && (node === outer || encloses(outer, node.assignedSlot ?? node.parentNode ?? node.host));

/**
 * @param {Animation} animation
 * @returns {boolean} whether it must play in real time: an observer may see any moment of it, or its events cannot be foretold
 */
const mustPlay = ({ effect, playbackRate }) => {
  if (playbackRate < 0 || effect.getTiming().iterationStart !== 0) return true;
  if (observed.size === 0) return false;
  const moving = effect.getKeyframes().flatMap(keys).filter((property) => !MOVES_NOTHING.test(property));
  return moving.some((property) => !MOVES_ITSELF.test(property)) || (moving.length > 0 && [...observed].some((element) => encloses(effect.target, element)));
};

/** @returns {Wait} what in the markup goes by the real clock, or '' */
const markupWait = () => {
  const all = (/** @type {string} */ selector) => [...roots].flatMap((root) => [...root.querySelectorAll(selector)]);
  if (all('animate, animateMotion, animateTransform, svg set').length > 0) return 'animation';
  if (all('video, audio').some((media) => media.autoplay || !media.paused || media.networkState === media.NETWORK_LOADING)) return 'media';
  return all('meta[http-equiv=refresh i]').some((meta) => !(parseInt(meta.content, 10) > REFRESH_SECONDS)) ? 'navigation' : '';
};
