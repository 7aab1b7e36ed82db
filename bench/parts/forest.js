// The classification forest against scikit-learn's: the same rows, 150 trees, and one thread each.
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { CLASS_FOREST_BINS, growClassForest } = require('../../dist/lib/learners/class-forest');
const { ForestVotes } = require('../../dist/lib/learners/forest-votes');
const { binFeatures } = require('../../dist/lib/learners/trees');
const { seededRandom } = require('../../dist/lib/random');
const { indexOfMost, mean, range } = require('../../dist/lib/statistics');
const { freshFolder } = require('../../test/support/folders');
const { compare, print } = require('../measure');
const { python } = require('../peers');

const [WIDTH, TELLING, CLASSES, CLUSTERS, TREES] = [30, 10, 4, 12, 150];

/** Each class is three overlapping clouds. Two thirds of the features are noise, and 1 label in 50 is random. */
function clouds(rows, seed) {
  const [fixed, random] = [0, seed].map(seededRandom);
  const centres = Array.from({ length: CLUSTERS }, () => Array.from({ length: TELLING }, () => 4 * fixed()));
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const values = new Float32Array(rows * WIDTH);
  const labels = Uint8Array.from({ length: rows }, (_, row) => {
    const cluster = Math.floor(random() * CLUSTERS);
    for (let i = 0; i < WIDTH; i++) values[row * WIDTH + i] = (centres[cluster][i] ?? 0) + normal();
    return random() < 0.02 ? random() * CLASSES : cluster % CLASSES;
  });
  return { rows, width: WIDTH, values, labels };
}

module.exports = async () => {
  for (const rows of [1000, 100_000]) {
    const [train, test] = [clouds(rows, 1), clouds(rows, 2)];
    const folder = freshFolder();
    for (const [name, { values, labels }] of Object.entries({ train, test })) {
      writeFileSync(join(folder, `${name}.x`), values);
      writeFileSync(join(folder, `${name}.y`), labels);
    }
    const repeats = rows > 1000 ? 1 : 9;
    const options = { trees: TREES, classCount: CLASSES, tried: Math.floor(Math.sqrt(WIDTH)) };
    let forest, shares;
    const grow = () => {
      const binned = binFeatures(train, range(WIDTH), CLASS_FOREST_BINS);
      forest = new ForestVotes(growClassForest(binned, train.labels, range(rows), options, seededRandom(1)), CLASSES);
    };
    const [trainMs] = await compare([grow], { rounds: repeats });
    const [predictMs] = await compare([() => (shares = forest.shares(test))], { rounds: 5 });
    const accuracy = mean(
      test.labels.map((label, row) => indexOfMost(shares.values, row * CLASSES, CLASSES) === label),
    );
    const peer = python('learners.forest', { folder, width: WIDTH, trees: TREES, repeats });
    print(`train a forest on ${rows} rows`, trainMs, 'scikit-learn', peer.trainMs, 2);
    const work = `predict ${rows} rows (accuracy ${accuracy.toFixed(3)} to ${peer.accuracy.toFixed(3)})`;
    print(work, predictMs, 'scikit-learn', peer.predictMs, 2);
  }
};
