// Reading and training on a table, and on ten times as many rows. Each runs in a new process, for its peak memory.
const { execFileSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { parse } = require('csv-parse/sync');
const { asFile } = require('../test/support/shop-files');
const { read } = require('../test/support/tables');
const { adjustmentRows, INPUTS, TARGETS } = require('./data');
const { compare, print } = require('./measure');

const COLUMNS = { inputs: INPUTS.slice(0, 8), targets: TARGETS.slice(0, 1) };
const ROWS = { compensate: 5000, 'apriori-filter': 10_000, 'green-score': 10_000, 'optimize-params': 200 };

function train(task, filename) {
  const script = `const started = performance.now();
    require('../dist/lib').TrainedModel.train(...${JSON.stringify([task, { filename }, COLUMNS])})
      .then(() => console.log(JSON.stringify([performance.now() - started, process.resourceUsage().maxRSS / 1024])))`;
  return JSON.parse(execFileSync(process.execPath, ['-e', script], { cwd: __dirname }));
}

module.exports = async () => {
  for (const count of [2000, 20_000]) {
    const filename = asFile('log.csv', adjustmentRows(count));
    const peer = () => parse(readFileSync(filename), { from: 2 }).map((cells) => cells.map(Number));
    const [ours, theirs] = await compare([() => read({ filename }), peer], { rounds: 5 });
    print(`read ${count} rows of ${INPUTS.length + TARGETS.length} numbers`, ours, 'csv-parse', theirs);
  }
  for (const [task, rows] of Object.entries(ROWS)) {
    for (const count of [rows, 10 * rows]) {
      const [ms, megabytes] = train(task, asFile('log.csv', adjustmentRows(count)));
      print(`train ${task} on ${count} rows, in ${Math.round(megabytes)} MB`, ms);
    }
  }
};
