// The time and the peak memory of a training on simulated pictures, in a process of its own as a node runs it.
const { execFileSync } = require('node:child_process');
const { asFolder, shafts } = require('../test/support/pictures');
const { print } = require('./measure');

const TRAINING = `
  require('../dist/lib').TrainedModel.train('inspect-image', { filename: process.argv[1] }).then((model) => {
    model.save();
    console.log(JSON.stringify([performance.now(), process.resourceUsage().maxRSS / 1024]));
  });`;
const SETS = [
  ['200 good pictures of 0.3 MP', { good: 200 }, 640],
  ['200 good pictures of 2 MP', { good: 200 }, 1632],
  ['200 good pictures of 12 MP', { good: 200 }, 4000],
  ['2,000 pictures of 0.3 MP, 400 with defects', { good: 1600, dent: 200, scratch: 200 }, 640],
];

module.exports = async () => {
  for (const [title, counts, width] of SETS) {
    const folder = asFolder(await shafts(counts, { width }));
    const [ms, megabytes] = JSON.parse(execFileSync(process.execPath, ['-e', TRAINING, folder], { cwd: __dirname }));
    print(`train on ${title} (${megabytes.toFixed(0)} MB)`, ms);
  }
};
