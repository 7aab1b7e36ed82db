// Simulated inputs for the benchmark.
const { samplesOf, spindle } = require('../demo/spindle');
const { seededRandom } = require('../dist/lib/random');

const names = (prefix, count) => Array.from({ length: count }, (_, i) => `${prefix}${i + 1}`);
const INPUTS = names('w', 18);
const TARGETS = names('c', 8);

/** Rows in the shape of the paper's log: 18 conditions and 8 compensation values. */
function adjustmentRows(count, seed = 1) {
  const random = seededRandom(seed);
  const rounded = (value) => Math.round(1000 * value) / 1000;
  return Array.from({ length: count }, () => {
    const w = INPUTS.map(() => rounded(random()));
    const c = TARGETS.map((_, t) => rounded(w[t] + w[t + 8] * w[17] + 0.05 * random()));
    return Object.fromEntries([...INPUTS, ...TARGETS].map((name, i) => [name, [...w, ...c][i]]));
  });
}

/** Baskets whose items fall off in popularity, and tend to come with a partner. */
function shopping(count, items, meanSize) {
  const random = seededRandom(2);
  const popular = () => Math.floor(items ** random());
  return Array.from({ length: count }, () => {
    const picks = Array.from({ length: Math.ceil(-Math.log(1 - random()) * meanSize * 0.7) }, popular);
    return [...new Set(picks.flatMap((item) => (random() < 0.4 ? [item, item ^ 1] : item)))].map(
      (item) => `item ${item}`,
    );
  });
}

/** Every row has a value for each of its columns, and most take the usual one. */
function states(count, columns) {
  const random = seededRandom(3);
  return Array.from({ length: count }, () =>
    names('s', columns).map((name, i) => `${name}=${Number(random() < 0.01 + i / 80)}`),
  );
}

const BASKETS = {
  'small: 500 baskets': () => ({ baskets: shopping(500, 80, 5), minSupport: 0.01 }),
  'medium: 10,000 baskets': () => ({ baskets: shopping(10_000, 200, 5), minSupport: 0.002 }),
  'sparse: 100,000 baskets': () => ({ baskets: shopping(100_000, 15_000, 10), minSupport: 0.001 }),
  'dense: 3,000 rows of 36': () => ({ baskets: states(3000, 36), minSupport: 0.55 }),
};

const SAMPLE_RATE = 12_000;

/** Takes the next samples of `sensors` pairs of channels. The faults are faint, so that no cheap member is flawless. */
function machine(sensors, seed) {
  const takes = Array.from({ length: sensors }, (_, i) => spindle({ seed: 4 * seed + i, sampleRate: SAMPLE_RATE }));
  return (count, condition) =>
    Object.fromEntries(
      takes.flatMap((take, i) => Object.entries(take(count, condition, 0.08)).map(([name, list]) => [name + i, list])),
    );
}

const signalRows = (sensors, runs, samples) =>
  Array.from({ length: runs }, (_, run) => {
    const label = ['normal', 'unbalance', 'bearing'][run % 3];
    return samplesOf(machine(sensors, run)(samples, label)).map((sample) => ({ run, label, ...sample }));
  }).flat();

module.exports = { adjustmentRows, BASKETS, INPUTS, machine, SAMPLE_RATE, signalRows, TARGETS };
