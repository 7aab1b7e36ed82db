// Each paper's network: a trained model of ours, and the sizes from which a peer builds the same network.
const { TrainedModel } = require('../dist/lib');
const { decodeModel } = require('../dist/lib/models/model-file');
const { PARTS_PER_BATCH, placesTaken } = require('../dist/lib/tasks/plan-process/network-training');
const { plainText } = require('../dist/lib/tasks/plan-process/operations');
const { log, NODES, pictures, routes, signals, workload } = require('./workloads');

const picturePeer = (cameraWidth) => ({ network: 'picture', sizes: {}, shape: [3, 96, 128], outputs: 2, cameraWidth });

/** A stage has its filters, kernel and pooling. A long window is folded, so that `shape` has at most 128 places. */
const signalPeer = (shape) => ({
  network: 'signal',
  sizes: {
    stages: [[16, 5, 4], [32, 3, shape[1] >= 128 ? 4 : 2], ...(shape[1] >= 128 ? [] : [[32, 3, 2]])],
    classes: 3,
  },
  shape,
  outputs: 3,
});

const sigmoidPeer = (inputs) => ({ network: 'sigmoid', sizes: { inputs, hidden: 6 }, shape: [inputs], outputs: 1 });

/** The same parts and sizes, as lists of numbers. */
async function routePeer({ layout, parts }, model, record) {
  const codesOf = (cell, alphabet) => [0, ...Array.from(plainText(cell), (each) => alphabet.indexOf(each) + 1), 0];
  return {
    texts: layout.texts.map(({ at, alphabet }) => parts.map(({ cells }) => codesOf(cells[at], alphabet))),
    alphabets: layout.texts.map(({ alphabet }) => alphabet.length + 1),
    filters: layout.texts.map(({ filters }) => filters),
    known: parts.map(({ route }) => Array.from(route, (step) => step.charCodeAt(0))),
    classes: layout.classes,
    parts: PARTS_PER_BATCH,
    places: placesTaken(parts),
    planned: (await model.predict(record)).value.route.length + 1,
  };
}

const NETWORKS = [
  ['compensate', 'dense network', () => log(3200), { network: 'dense', sizes: {}, shape: [18], outputs: 8 }],
  ['inspect-image', 'picture CNN, 0.3 MP', () => pictures(25, 640), picturePeer(640)],
  ['inspect-image', 'picture CNN, 12 MP', () => pictures(15, 4000), picturePeer(4000)],
  ['diagnose-fault', 'signal CNN, 6 × 100', () => signals(3, 100, 24), signalPeer([6, 100])],
  ['diagnose-fault', 'signal CNN, 8 × 1,024', () => signals(4, 1024, 24), signalPeer([64, 128])],
  ['plan-process', 'route CNN-LSTM', () => routes(2360), routePeer],
  ['optimize-params', 'settings network', () => workload('optimize-params'), sigmoidPeer(4)],
  ['green-score', 'grading network', () => workload('green-score'), sigmoidPeer(3)],
];

async function* paperNetworks() {
  for (const [type, name, make, peer] of NETWORKS.filter(([each]) => NODES.includes(each))) {
    const { filename, records, config: own } = await make();
    const config = { ...own, method: 'paper', epochs: 3 };
    const model = await TrainedModel.train(type, { filename }, config);
    const bytes = model.save();
    const { state } = decodeModel(bytes);
    // The peers plan a fixed number of steps, so ours is asked about that one part.
    const asked =
      peer === routePeer ? { records: [records[0]], peer: await peer(state, model, records[0]) } : { records, peer };
    await model.dispose();
    yield { type, name, config, bytes, state, ...asked };
  }
}

function tfjsAnswerer(tf, peer) {
  return peer.network
    ? require('./peers/tfjs-networks').answerer(tf, peer)
    : require('./peers/tfjs-planner')(tf, peer).plan;
}

module.exports = { paperNetworks, tfjsAnswerer };
