// Keeps what the page has done, and what it has under way in real time.

/** @typedef {string} Wait a key of the table in waits.go */

/** Grows whenever a script of the page may have run. */
let activity = 0;
/** How many frames must be drawn before all that has changed has been noticed. */
let framesWanted = 0;
/** How many a script's run calls for: none, unless an observer or an animation could tell. */
let framesAfterScript = 0;
/** @type {Wait} what can speak at any later time, or '' */
let lasting = '';
/** @type {Record<Wait, number>} what will end, by count */
const pending = { __proto__: null };
/** @type {() => void} */
let onActivity = () => {};

/** @param {number} frames */
const stir = (frames = 0) => {
  activity++;
  if (framesWanted < framesAfterScript) framesWanted = framesAfterScript;
  if (framesWanted < frames) framesWanted = frames;
  onActivity();
};

/**
 * @param {Wait} wait
 * @returns {() => void} ends it
 */
const begin = (wait) => {
  pending[wait] = (pending[wait] ?? 0) + 1;
  return () => {
    if (--pending[wait] === 0) delete pending[wait];
    stir();
  };
};

/**
 * @param {Wait} wait
 * @returns {Around} for what can speak at any later time
 */
const forGood = (wait) => (call, args) => {
  lasting ||= wait;
  stir();
  return call(args);
};
