// A simulated spindle: its vibration and motor current, healthy or with a fault.
const { seededRandom } = require('../dist/lib/random');

const SAMPLE_RATE = 4000;
/** The frequency at which a bearing defect rings, and how often it is struck in one turn. */
const RING_HZ = 1300;
const STRIKES = 3.58;

/** Gives a function that takes the next samples. Each seed is a run with a speed and a load of its own. */
function spindle({ seed = 1, sampleRate = SAMPLE_RATE } = {}) {
  const random = seededRandom(seed);
  const noise = () => 2 * (random() + random() + random() - 1.5);
  const [turnsPerSecond, load] = [48 + 4 * random(), 0.9 + 0.2 * random()];
  let taken = 0;
  return (count, condition = 'normal', severity = 1) => {
    const has = (fault) => (condition === fault ? severity : 0);
    const block = { vibration: [], current: [] };
    for (let i = 0; i < count; i++) {
      const seconds = taken++ / sampleRate;
      const turns = seconds * turnsPerSecond;
      const wave = (cycles) => Math.sin(2 * Math.PI * cycles);
      const sinceStrike = ((turns * STRIKES) % 1) / (turnsPerSecond * STRIKES);
      const ringing = Math.exp(-600 * sinceStrike) * wave(RING_HZ * sinceStrike);
      const vibration =
        (0.3 + 0.9 * has('unbalance')) * wave(turns) +
        2 * has('bearing') * ringing +
        has('chatter') * wave(700 * seconds);
      const current = 8 * load + 0.2 * wave(50 * seconds) + 0.5 * has('belt') * wave(8 * turns);
      block.vibration.push(Number((load * vibration + 0.2 * noise()).toFixed(3)));
      block.current.push(Number((current + 0.1 * noise()).toFixed(3)));
    }
    return block;
  };
}

const samplesOf = (block) =>
  Object.values(block)[0].map((_, i) =>
    Object.fromEntries(Object.entries(block).map(([name, list]) => [name, list[i]])),
  );

/** A long table. `runs` says how many recordings each condition has. */
function recordings(runs, { length = 1024, seed = 1, severity } = {}) {
  return Object.entries(runs)
    .flatMap(([label, count]) => Array.from({ length: count }, () => label))
    .flatMap((label, i) =>
      samplesOf(spindle({ seed: 1000 * seed + i })(length, label, severity)).map((sample) => ({
        run: i + 1,
        label,
        ...sample,
      })),
    );
}

module.exports = { recordings, SAMPLE_RATE, samplesOf, spindle };
