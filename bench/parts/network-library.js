// One prediction of each paper's network through the library: native beside PyTorch, and WebAssembly beside tfjs wasm.
const { TrainedModel } = require('../../dist/lib');
const { compareQuick, inTurn, print } = require('../measure');
const { paperNetworks, tfjsAnswerer } = require('../paper-networks');
const { python, tfjsWasm } = require('../peers');

function inPyTorch(peer, record) {
  if (!peer.network) return python('planner.routes', { ...peer, steps: 1 }).plan;
  const { network, sizes, shape } = peer;
  const given = Buffer.isBuffer(record)
    ? { record: record.toString('base64'), repeats: 50 }
    : { record, repeats: 2000 };
  return python('networks.answer', { network, sizes, shape, ...given }).ms;
}

module.exports = async () => {
  for await (const { name, config, bytes, records, peer } of paperNetworks()) {
    const models = await Array.fromAsync(['onnxruntime-node', 'onnxruntime-web'], (engine) =>
      TrainedModel.load(bytes, { ...config, engine }),
    );
    const next = inTurn(records);
    const ours = models.map((model) => () => model.predict(next()));
    // A first answer may trace, which changes the backend.
    for (const ask of ours) await ask();
    const answer = tfjsAnswerer(await tfjsWasm(), peer);
    const [native, wasm, theirs] = await compareQuick([...ours, () => answer(next())]);
    print(name, native, 'PyTorch', inPyTorch(peer, records[0]), 2);
    print(`${name}, WebAssembly`, wasm, 'tfjs wasm', theirs, 1.5);
  }
};
