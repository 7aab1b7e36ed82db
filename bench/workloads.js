// For each node, a small and a large simulated job: its settings, the rows to learn from, and records to ask about.
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { toCsv } = require('../demo/lathe');
const { freshFolder } = require('../test/support/folders');
const { asFolder, shafts } = require('../test/support/pictures');
const { parts } = require('../test/support/routes');
const { processes, valley } = require('../test/support/trials');
const { adjustmentRows, INPUTS, machine, SAMPLE_RATE, signalRows, TARGETS } = require('./data');

const only = (names) => (row) => Object.fromEntries(names.map((name) => [name, row[name]]));

function table(config, rows, records, size = `${rows.length.toLocaleString('en')} rows`) {
  const filename = join(freshFolder(), 'table.csv');
  writeFileSync(filename, toCsv(rows));
  return { config, size, filename, records, labelled: { payload: rows[0] } };
}

const log = (count) =>
  table(
    { inputs: INPUTS, targets: TARGETS, takeOver: true },
    adjustmentRows(count),
    adjustmentRows(200, 2).map(only(INPUTS)),
  );

async function pictures(good, width) {
  const taught = await shafts({ good, dent: good / 5 }, { width });
  const records = (await shafts({ good: 6 }, { width, seed: 2 })).map(({ picture }) => picture);
  const size = `${taught.length} pictures, ${width} wide`;
  return { config: {}, size, filename: asFolder(taught), records, labelled: { payload: records[0] } };
}

function signals(sensors, window, runs) {
  const take = machine(sensors, 999);
  const records = Array.from({ length: 20 }, () => take(window, 'normal'));
  const config = { inputs: Object.keys(records[0]), label: 'label', group: 'run', window, sampleRate: SAMPLE_RATE };
  const size = `${4 * runs} windows of ${2 * sensors} × ${window}`;
  const labelled = { payload: records[0], label: 'normal' };
  return { ...table(config, signalRows(sensors, runs, 4 * window), records, size), labelled };
}

function routes(count) {
  const inputs = ['type', 'material', 'code', 'requirements'];
  return table(
    { inputs, route: 'route' },
    parts(count, { seed: 3, slips: 0.2 }),
    parts(100, { seed: 4 }).map(only(inputs)),
  );
}

function trials(count) {
  const { names, trials: run, anywhere } = valley(4, 1);
  return table(
    { inputs: names, targets: ['y'], goals: { y: 'minimise' } },
    run(count),
    Array.from({ length: 200 }, anywhere),
  );
}

const indicators = (count) =>
  table({ inputs: ['energy', 'coolant', 'life'] }, processes(count), processes(200, { seed: 2 }));

const SIZES = {
  'apriori-filter': [log, [500], [50_000]],
  compensate: [log, [500], [50_000]],
  'inspect-image': [pictures, [25, 640], [150, 1632]],
  'diagnose-fault': [signals, [3, 100, 24], [4, 1024, 90]],
  'plan-process': [routes, [50], [2360]],
  'optimize-params': [trials, [30], [100_000]],
  'green-score': [indicators, [50], [100_000]],
};

/** `NODES=compensate,green-score` narrows the benchmark. */
const NODES = process.env.NODES?.split(',') ?? Object.keys(SIZES);

async function workload(type, isLarge = false) {
  const [make, small, large] = SIZES[type];
  return { type, ...(await make(...(isLarge ? large : small))) };
}

module.exports = { log, NODES, pictures, routes, signals, workload };
