// Simulated experiments whose best settings are known.
const { seededRandom } = require('../../dist/lib/random');

const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** Roughness grows with the square of the feed, and is least at a speed of 220. */
const turning = ({ speed, feed, depth }) => ({
  Ra: 0.2 + 20 * feed ** 2 + 0.3 * ((speed - 220) / 100) ** 2 + 0.05 * depth,
  rate: speed * feed * depth,
});
const TURNING_RANGES = { speed: { min: 100, max: 300 }, feed: { min: 0.05, max: 0.3 }, depth: { min: 0.5, max: 2 } };

/** A three-level factorial, with 2% of scatter. */
function turningTrials(seed = 1) {
  const random = seededRandom(seed);
  const levels = ({ min, max }) => [min, (min + max) / 2, max];
  const settings = levels(TURNING_RANGES.speed).flatMap((speed) =>
    levels(TURNING_RANGES.feed).flatMap((feed) =>
      levels(TURNING_RANGES.depth).map((depth) => ({ speed, feed, depth })),
    ),
  );
  const scattered = (value) => Number((value * (1 + 0.02 * normal(random))).toPrecision(4));
  return settings.map((each) => ({ ...each, Ra: scattered(turning(each).Ra), rate: scattered(turning(each).rate) }));
}

/** A lopsided valley in the unit cube, whose floor is 0. Its settings are x0, x1 and so on. */
function valley(size, seed) {
  const random = seededRandom(seed);
  const names = Array.from({ length: size }, (_, i) => `x${i}`);
  const best = names.map(() => 0.2 + 0.6 * random());
  const truth = (settings) =>
    names.reduce((total, name, i) => {
      const offset = 2 * (settings[name] - best[i]);
      return total + (Math.exp(offset) - offset - 1) / (1 + i / 3);
    }, 0);
  const run = (settings) => ({ ...settings, y: truth(settings) + 0.02 * normal(random) });
  const anywhere = () => Object.fromEntries(names.map((name) => [name, random()]));
  return { names, truth, run, anywhere, trials: (count) => Array.from({ length: count }, () => run(anywhere())) };
}

/** Three kinds of process, from the greenest. Of `life` more is better. */
function processes(count, { seed = 1, scatter = 0.08 } = {}) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, i) => {
    const near = (...usual) => usual[i % 3] * Math.exp(scatter * normal(random));
    return { energy: near(2000, 3500, 5200), coolant: near(0.2, 0.5, 0.8), life: near(90, 60, 30) };
  });
}

module.exports = { normal, processes, turning, TURNING_RANGES, turningTrials, valley };
