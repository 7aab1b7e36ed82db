// optimize-params and green-score beside SciPy, scikit-learn and scikit-fuzzy. All are warm, and called as libraries.
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { TrainedModel } = require('../../dist/lib');
const { featuresOfRows } = require('../../dist/lib/learners/features');
const { squaredDistance } = require('../../dist/lib/vectors');
const { seededRandom } = require('../../dist/lib/random');
const { mean, median } = require('../../dist/lib/statistics');
const { clusterSoundly } = require('../../dist/lib/tasks/green-score/clustering');
const { freshFolder } = require('../../test/support/folders');
const { normal, valley } = require('../../test/support/trials');
const { compare, print, time } = require('../measure');
const { python } = require('../peers');

const goals = { y: 'minimise' };

async function solve(rows) {
  const model = await TrainedModel.train('optimize-params', rows, { targets: ['y'] });
  return (await model.ask('recommend', { goals })).value[0].settings;
}

async function optimise(size, count) {
  const valleys = Array.from({ length: 9 }, (_, seed) => valley(size, 100 + seed));
  const tables = valleys.map(({ trials }) => trials(count));
  const [times, answers] = [[], []];
  for (const rows of tables) {
    times.push(await time(async () => answers.push(await solve(rows))));
  }
  const { names } = valleys[0];
  const problems = tables.map((rows) => ({
    x: rows.map((row) => names.map((name) => row[name])),
    y: rows.map(({ y }) => y),
  }));
  const peer = python('learners.optimise', { problems });
  const theirs = peer.answers.map((values) => Object.fromEntries(names.map((name, i) => [name, values[i]])));
  const regret = (all) => mean(all.map((settings, i) => valleys[i].truth(settings))).toFixed(3);
  const work = `optimise ${size} settings, ${count} trials (${regret(answers)} to ${regret(theirs)} off)`;
  print(work, median(times), 'sklearn, SciPy', peer.ms, 2);
}

async function cluster(count) {
  const random = seededRandom(1);
  const centres = [0, 1, 2].map(() => Array.from({ length: 10 }, random));
  const rows = Array.from({ length: count }, (_, row) => centres[row % 3].map((value) => value + 0.2 * normal(random)));
  const features = featuresOfRows(rows);
  const file = join(freshFolder(), 'rows');
  writeFileSync(file, features.values);
  let ours;
  const [ms] = await compare([() => (ours = clusterSoundly(features, 2, seededRandom(1)))], { rounds: 3 });
  const peer = python('learners.clusters', { file, width: 10 });
  const off = (found) =>
    mean(centres.map((centre) => Math.min(...found.map((each) => squaredDistance(centre, each))) ** 0.5)).toFixed(2);
  print(
    `cluster ${count} rows of 10 (centres ${off(ours.centres)} to ${off(peer.centres)} off)`,
    ms,
    'scikit-fuzzy',
    peer.ms,
    2,
  );
}

module.exports = async () => {
  for (let seed = 0; seed < 30; seed++) await solve(valley(4, seed).trials(25));
  await optimise(3, 20);
  await optimise(5, 50);
  await optimise(12, 100);
  await cluster(100_000);
};
