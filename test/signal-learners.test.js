// The parts of the stack, each against a plain computation of the same thing.
const assert = require('node:assert/strict');
const { engineSource } = require('../dist/lib/engine/select-engine');
const { CLASS_FOREST_BINS, growClassForest } = require('../dist/lib/learners/class-forest');
const { rowOf } = require('../dist/lib/learners/features');
const { predictForest } = require('../dist/lib/learners/forest');
const { ForestVotes } = require('../dist/lib/learners/forest-votes');
const { fitClassifiers, logitsOf } = require('../dist/lib/learners/linear-classifier');
const { binFeatures } = require('../dist/lib/learners/trees');
const { seededRandom } = require('../dist/lib/random');
const { drawKernels, kernelShares } = require('../dist/lib/signals/random-kernels');
const { powerSpectrum } = require('../dist/lib/signals/spectrum');
const { mean, range, sum } = require('../dist/lib/statistics');
const { assertClose } = require('./support/assertions');

function points(rows, seed, labelOf) {
  const features = { rows, width: 3, values: Float32Array.from({ length: 3 * rows }, seededRandom(seed)) };
  return { ...features, labels: Uint8Array.from(range(rows), (row) => labelOf(rowOf(features, row), row)) };
}

function grow(data, options, onSample) {
  const binned = binFeatures(data, range(data.width), CLASS_FOREST_BINS);
  const all = { trees: 30, classCount: 2, tried: 1, ...options };
  return growClassForest(binned, data.labels, range(data.rows), all, seededRandom(1), onSample);
}

const accuracyOf = (forest, data) => {
  const { values } = new ForestVotes(forest, 2).shares(data);
  return mean(data.labels.map((label, row) => values[2 * row + label] > 0.5));
};

describe('the classification forest', () => {
  const chequer = ([x, y]) => Number(x > 0.5 !== y > 0.5);
  const [seen, unseen] = [points(1000, 1, chequer), points(1003, 2, chequer)];

  it('learns what no single feature shows, and votes as its trees do one by one', () => {
    for (const extra of [false, true]) {
      const forest = grow(seen, { extra });
      assert.ok(accuracyOf(forest, unseen) > 0.93);
      const shares = new ForestVotes(forest, 2).shares(unseen).values.filter((_, i) => i % 2);
      assertClose(
        shares,
        Array.from(range(unseen.rows), (row) => predictForest(forest, rowOf(unseen, row))),
        1e-6,
      );
    }
  });

  it('scores out of bag as it does on new rows', () => {
    const noisy = (seed) => points(2000, seed, ([x], row) => Number(x > 0.5 !== (row % 5 === 0)));
    const bags = [];
    const forest = grow(noisy(1), {}, (rows) => bags.push(rows));
    const scores = new ForestVotes(forest, 2).outOfBagScores(bags, noisy(1), noisy(1).labels);
    assertClose(scores.at(-1), accuracyOf(forest, noisy(2)), 0.04);
  });

  it('finds a fault that is rarer than a bin', () => {
    const data = points(5000, 1, (_, row) => Number(row % 1000 === 0));
    for (let row = 0; row < data.rows; row += 1000) data.values[3 * row] = 2;
    const odd = { rows: 1, width: 3, values: Float32Array.of(2, 0.5, 0.5), labels: Uint8Array.of(1) };
    assert.equal(accuracyOf(grow(data, { tried: 3 }), odd), 1);
  });
});

it('logistic regression recovers known odds, less the difference in class sizes', async () => {
  const random = seededRandom(9);
  const data = points(8000, 1, ([x, y]) => Number(random() < 1 / (1 + Math.exp(3 - 4 * x + y))));
  const [fit] = await fitClassifiers(data, data.labels, 2, [range(data.rows)], engineSource('auto', 1)());
  const priorOdds = Math.log(mean(data.labels) / (1 - mean(data.labels)));
  for (const [x, y] of [
    [0, 0],
    [1, 0],
    [0.5, 1],
  ]) {
    const [no, yes] = logitsOf(fit, [x, y, 0.5]);
    assertClose(yes - no + priorOdds, 4 * x - y - 3, 0.2);
  }
});

it('the spectrum puts a tone in its bin, whatever the level and the length', () => {
  for (const length of [128, 100]) {
    const power = powerSpectrum(length)(Float32Array.from({ length }, (_, i) => 50 + Math.sin((Math.PI * i) / 4)));
    assert.equal(power.indexOf(Math.max(...power)) + 1, 16);
    assert.ok(sum(power.subarray(13, 18)) > 0.99 * sum(power));
  }
});

it('random kernels count what a plain convolution gives', () => {
  const shape = { channels: 3, length: 40 };
  const random = seededRandom(1);
  const noise = () => Float32Array.from({ length: 120 }, () => random() - 0.5);
  const [groups, signal] = [drawKernels(shape, noise, random), noise()];
  const expected = groups.flatMap(({ dilation, kernels }) =>
    kernels.flatMap(({ raised, channels, padded, thresholds }) => {
      const valueAt = (i) => (i >= 0 && i < 40 ? sum(channels.map((channel) => signal[40 * channel + i])) : 0);
      const places = [...range(40)].filter((i) => padded || (i >= 4 * dilation && i < 40 - 4 * dilation));
      const taps = Array.from(range(9), (tap) => (raised.includes(tap) ? 2 : -1));
      const outputs = places.map((i) => sum(taps.map((weight, tap) => weight * valueAt(i + (tap - 4) * dilation))));
      return Array.from(thresholds, (threshold) => mean(outputs.map((output) => Number(output > threshold))));
    }),
  );
  assert.equal(expected.length, 9996);
  assertClose(kernelShares(shape, groups)(signal), expected, 1e-6);
});
