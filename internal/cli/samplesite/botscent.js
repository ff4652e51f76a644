// A stand-in for the Botscent library's page half. It shows a checker what the real one shows, and
// detects nothing but automation and the server's entry.
(() => {
  /** @typedef {'pending' | 'ok' | 'unsupported' | 'failed'} ProbeState */
  /** @typedef {'pending' | 'received' | 'absent' | 'rejected' | 'unsupported'} Transport */

  const SLOT = Symbol.for('botscent');
  const VERSION = '1.0.0-stand-in';
  const SECOND_PASS_MS = 1500;
  const ENTRY = /^0{0,2}1(?:\.\d{1,3})?;(?<name>[a-z0-9-]{0,64});(?<time>\d{1,15});(?<reasons>[a-z0-9._-]{1,80}(?:,[a-z0-9._-]{1,80})*)(?:;[!-~]*)?$/;

  /** @type {Map<string, ProbeState>} */
  const probes = new Map();
  /** @type {Set<string>} */
  const reasons = new Set();
  /** @type {Transport} */
  let transport = 'pending';
  /** @type {number | null} */
  let startedAt = null;
  let running = false;
  let agentName = '';

  /** @type {Record<string, () => boolean | Promise<unknown>>} false means that the browser lacks the API */
  const detections = {
    navigator() {
      if (navigator.webdriver) reasons.add('browser.webdriver-flag');
      return true;
    },
    credentials: () => navigator.credentials !== undefined,
    keyboard: () => navigator.keyboard?.getLayoutMap() ?? false,
  };

  function runProbes() {
    for (const [name, detect] of Object.entries(detections)) {
      try {
        const answer = detect();
        if (typeof answer === 'boolean') {
          probes.set(name, answer ? 'ok' : 'unsupported');
        } else {
          probes.set(name, 'pending');
          answer.then(() => probes.set(name, 'ok'), () => probes.set(name, 'failed'));
        }
      } catch {
        probes.set(name, 'failed');
      }
    }
  }

  /** @returns {Transport} */
  function readEntry() {
    const [navigation] = performance.getEntriesByType('navigation');
    if (navigation?.serverTiming === undefined) return 'unsupported';
    const values = navigation.serverTiming.flatMap(({ name, description }) => (name === 'botscent' ? [description] : []));
    if (values.length === 0) return 'absent';
    const entry = values.length === 1 && values[0].length <= 256 ? ENTRY.exec(values[0])?.groups : undefined;
    if (!entry) return 'rejected';
    const seconds = (Number(entry.time) - performance.timeOrigin) / 1000;
    if (seconds < -10 || seconds > 120) return 'rejected';
    agentName = entry.name;
    for (const reason of entry.reasons.split(',')) reasons.add(reason);
    return 'received';
  }

  const instance = {
    /** @returns {() => void} stops it again */
    start() {
      if (!running) {
        running = true;
        startedAt = Math.round(performance.now());
        transport = readEntry();
        runProbes();
        setTimeout(runProbes, SECOND_PASS_MS);
      }
      return () => {
        running = false;
      };
    },
    diagnostics: () => ({ version: VERSION, started: running, startedAt, transport, probes: Object.fromEntries(probes) }),
    verdict: () => ({
      type: reasons.size > 0 ? 'agent' : 'human',
      ...(agentName === '' ? {} : { agent_name: agentName }),
      reasons: [...reasons],
    }),
  };

  window[SLOT] ??= instance;
  window.botscent = window[SLOT];
  window.botscent.start();
})();
