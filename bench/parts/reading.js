// A CSV file to columns of numbers.
const { readFileSync } = require('node:fs');
const { parse } = require('csv-parse/sync');
const { read } = require('../../test/support/tables');
const { compareQuick, print } = require('../measure');
const { log } = require('../workloads');

module.exports = async () => {
  for (const { filename, size } of [2000, 20_000].map(log)) {
    const peer = () => parse(readFileSync(filename), { from: 2 }).map((cells) => cells.map(Number));
    const [ours, theirs] = await compareQuick([() => read({ filename }), peer]);
    print(`${size} of 26 numbers`, ours, 'csv-parse', theirs, 2);
  }
};
