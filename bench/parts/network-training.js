// Each paper's network from a standing start, with the same steps, batches and threads on every side.
const { engineSource } = require('../../dist/lib/engine/select-engine');
const { trainClassNetworks } = require('../../dist/lib/learners/class-training');
const { nesterov, trainDense } = require('../../dist/lib/learners/dense-network');
const { newNetwork, trainWithMomentum } = require('../../dist/lib/learners/sigmoid-network');
const { range } = require('../../dist/lib/statistics');
const { cnnFor } = require('../../dist/lib/tasks/diagnose-fault/cnn');
const { paperNetwork } = require('../../dist/lib/tasks/inspect-image/method-paper');
const { trainNetworks } = require('../../dist/lib/tasks/plan-process/network-training');
const { compare, print, time } = require('../measure');
const { paperNetworks } = require('../paper-networks');
const { python, tfjsNode, THREADS } = require('../peers');
const tfjsNetworks = require('../peers/tfjs-networks');
const tfjsPlanner = require('../peers/tfjs-planner');

const SCHEDULES = {
  dense: [32, 128].map((batch) => ({ rows: 3200, steps: 500, batch })),
  picture: [{ rows: 64, steps: 20, batch: 16 }],
  signal: [{ rows: 320, steps: 500, batch: 32 }],
  sigmoid: [{ rows: 50, steps: 1000, batch: 50 }],
  routes: [{ steps: 300 }],
};

const noise = (length, size = 3.5) => new Float64Array(length).map(() => size * (Math.random() - 0.5));
const onStep = () => {};

/** Each makes its data, and gives the training on an engine. */
const OURS = {
  dense({ rows, steps, batch }) {
    const layout = { columns: [...range(18)], hidden: [512, 512, 512], outputs: 8, shortcut: false };
    const training = {
      features: { rows, width: 18, values: noise(rows * 18) },
      targets: Array.from({ length: 8 }, () => noise(rows)),
      steps,
      batchSize: batch,
      optimiser: nesterov({ rate: 0.01, momentum: 0.9, clip: 0.5, decay: 0.001 }),
    };
    return (engine) => trainDense(engine, layout, training, [{ rows: range(rows), seed: 1, onStep }]);
  },
  picture: (job, { frame }) => classifier(paperNetwork(frame, job.outputs), job),
  signal: (job, { inputs, window }) =>
    classifier(cnnFor({ channels: inputs.length, length: window }, job.outputs), job),
  sigmoid({ rows, steps, sizes: { inputs, hidden } }) {
    const examples = {
      features: { rows, width: inputs, values: noise(rows * inputs) },
      target: noise(rows),
      rows: range(rows),
    };
    return () =>
      trainWithMomentum(newNetwork(inputs, hidden, false, Math.random), examples, {
        rate: 0.05,
        epochs: steps,
        goal: 0,
      });
  },
  routes:
    ({ steps }, { layout, parts }) =>
    (engine) =>
      trainNetworks({ layout, engine, steps, seed: 1, onStep }, [parts]),
};

function classifier(network, { rows, steps, outputs }) {
  const size = network.shape.reduce((total, side) => total * side);
  const examples = Array.from({ length: rows }, (_, i) => ({
    values: new Float32Array(noise(size)),
    label: i % outputs,
  }));
  return (engine) => trainClassNetworks(network, { engine, steps, seed: 1, onStep }, [examples]);
}

module.exports = async () => {
  const tf = tfjsNode();
  const [native, wasm] = ['onnxruntime-node', 'onnxruntime-web'].map((name) => engineSource(name, THREADS)());
  for await (const { name, state, peer } of paperNetworks()) {
    // The camera's size makes no difference to training.
    if (peer.cameraWidth > 1000) continue;
    const { network = 'routes', cameraWidth: _, ...sizes } = peer;
    for (const schedule of SCHEDULES[network]) {
      const job = { ...sizes, ...schedule };
      const train = OURS[network](job, state);
      async function inTfjs() {
        await tf.setBackend('tensorflow');
        await (network === 'routes' ? tfjsPlanner(tf, job).train() : tfjsNetworks.train(tf, { network, ...job }));
      }
      const [ours, theirs] = await compare([() => train(native), inTfjs], { rounds: 3 });
      const inPyTorch =
        network === 'routes' ? python('planner.routes', job).train : python('networks.train', { network, ...job }).ms;
      const work = `${name}, ${job.steps} steps${job.batch ? ` of ${job.batch}` : ''}`;
      print(work, ours, 'tfjs-node', theirs, 2);
      print(work, ours, 'PyTorch', inPyTorch, 1);
      if (network !== 'sigmoid')
        print(`${work}, WebAssembly on 1 thread`, await time(() => train(wasm)), 'tfjs-node', theirs);
    }
  }
};
