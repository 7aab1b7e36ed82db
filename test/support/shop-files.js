// Simulated files, as a new user would bring them to each node's form.
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { simulatedLog, toCsv } = require('../../demo/lathe');
const { recordings } = require('../../demo/spindle');
const { freshFolder } = require('./folders');
const { asFolder, shafts } = require('./pictures');
const { parts } = require('./routes');
const { processes, turningTrials } = require('./trials');

function asFile(name, content) {
  const path = join(freshFolder(), name);
  writeFileSync(path, Array.isArray(content) ? toCsv(content) : content);
  return path;
}

const quoted = (row) => Object.fromEntries(Object.entries(row).map(([name, cell]) => [name, `"${cell}"`]));

const SHOP_FILES = {
  'apriori-filter': () => asFile('lathe.csv', simulatedLog({ shifts: 2, seed: 1 })),
  compensate: () => asFile('lathe.csv', simulatedLog({ shifts: 4, seed: 1, everyMinutes: 6, spoiled: 0 })),
  'inspect-image': async () => asFolder(await shafts({ good: 30, scratch: 8 })),
  'diagnose-fault': () => asFile('spindle.csv', recordings({ normal: 4, bearing: 4, unbalance: 4 }, { length: 512 })),
  'plan-process': () => asFile('routes.csv', parts(150).map(quoted)),
  'optimize-params': () => asFile('trials.csv', turningTrials()),
  'green-score': () => asFile('processes.csv', processes(45)),
};

module.exports = { asFile, SHOP_FILES };
