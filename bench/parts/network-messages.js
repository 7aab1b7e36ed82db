// One prediction of each paper's network, message in to message out, beside tfjs-node in a Function node.
const assert = require('node:assert/strict');
const { startFlow, stopFlow } = require('../flow');
const { compareQuick, inTurn, print } = require('../measure');
const { paperNetworks, tfjsAnswerer } = require('../paper-networks');
const { tfjsNode } = require('../peers');

const FUNCTION = "msg.payload = global.get('peer').answer(msg.payload); return msg;";

module.exports = async () => {
  const networks = await Array.fromAsync(paperNetworks());
  const tf = tfjsNode();
  await tf.setBackend('tensorflow');
  const shared = {};
  const nodes = networks.flatMap(({ type, config }, i) => [
    { ...config, id: `native${i}`, type, command: 'predict' },
    { ...config, id: `wasm${i}`, type, command: 'predict', settings: 'portable' },
  ]);
  const send = await startFlow([...nodes, { id: 'peer', type: 'function', func: FUNCTION, outputs: 1 }], shared);
  for (const [i, { type, name, bytes, records, peer }] of networks.entries()) {
    const ids = [`native${i}`, `wasm${i}`];
    for (const id of ids) await send(id, { command: 'import', payload: bytes });
    shared.answer = tfjsAnswerer(tf, peer);
    const next = inTurn(records);
    let [asked, held] = [0, 0];
    const asking = (id) => async () => {
      asked++;
      held += Number((await send(id, { payload: next() })) !== 1);
    };
    const [native, wasm, theirs] = await compareQuick([...ids, 'peer'].map(asking));
    assert.ok(type !== 'compensate' || held < asked / 20, 'offsets were held, which is less work than sending them');
    print(name, native, 'tfjs-node', theirs, 4);
    print(`${name}, WebAssembly`, wasm, 'tfjs-node', theirs);
  }
  await stopFlow();
};
