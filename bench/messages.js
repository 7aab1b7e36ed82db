// Message in to message out, inside a real Node-RED.
const assert = require('node:assert/strict');
const { toCsv } = require('../demo/lathe');
const { adjustmentRows, INPUTS, TARGETS } = require('./data');
const { startFlow, stopFlow } = require('./flow');
const { compare, print, time } = require('./measure');
const { tfjsFit, tfjsNetwork, tfjsNode } = require('./peers');

const COLUMNS = { inputs: INPUTS, targets: TARGETS, takeOver: true };
const FUNCTION = `
  const { tf, model, inputs, targets } = global.get('peer');
  const values = tf.tidy(() => model.predict(tf.tensor2d([inputs.map((name) => msg.payload[name])])).dataSync());
  msg.payload = Object.fromEntries(targets.map((name, i) => [name, values[i]]));
  return msg;`;
const NODES = [
  { id: 'paper', type: 'compensate', ...COLUMNS, method: 'paper', model: 'paper', epochs: 20 },
  { id: 'wasm', type: 'compensate', ...COLUMNS, model: 'paper', settings: 'portable' },
  { id: 'auto', type: 'compensate', ...COLUMNS },
  { id: 'filter', type: 'apriori-filter', ...COLUMNS },
  { id: 'peer', type: 'function', func: FUNCTION, outputs: 1 },
];

module.exports = async () => {
  const tf = tfjsNode();
  const send = await startFlow(NODES, { tf, model: tfjsNetwork(tf), inputs: INPUTS, targets: TARGETS });

  const payload = adjustmentRows(3200);
  const ourTraining = await time(() => send('paper', { command: 'train', payload }));
  // The node trains twice: on seven tenths of the rows to judge the model, and then on all.
  const theirTraining = await time(() => tfjsFit(tf, { rows: 3200, batchSize: 32, epochs: 20 * 1.7 }));
  print('train message to report, paper, 3,200 rows', ourTraining, 'tfjs-node', theirTraining, 2);

  for (const count of [500, 50_000]) {
    const rows = adjustmentRows(count);
    const size = `${count.toLocaleString('en')} rows`;
    const csv = Buffer.from(toCsv(rows));
    print(`train message to report, auto, ${size}`, await time(() => send('auto', { command: 'train', payload: csv })));
    print(`evaluate, ${size}`, await time(() => send('auto', { command: 'evaluate', payload: csv })));
    print(
      `learn from and filter a table, ${size}`,
      await time(() => send('filter', { command: 'filter', payload: rows })),
    );
  }

  const records = adjustmentRows(1000, 2).map((row) => Object.fromEntries(INPUTS.map((name) => [name, row[name]])));
  let [next, held] = [0, 0];
  const asking = (id) => async () =>
    (held += Number((await send(id, { payload: records[next++ % records.length] })) !== 1));
  const [paper, wasm, auto, filter, peer] = await compare(['paper', 'wasm', 'auto', 'filter', 'peer'].map(asking), {
    rounds: 10,
    repeats: 1000,
  });
  assert.ok(held < next / 20, `${held} of ${next} records were held, which is less work than an answer`);
  print('record to guarded, logged offset, paper', paper, 'tfjs-node', peer, 2);
  print('record to guarded, logged offset, paper, WebAssembly', wasm, 'tfjs-node', peer);
  print('record to guarded, logged offset, auto', auto);
  print('screen a record', filter);
  await stopFlow();
};
