// The paper's network from a standing start, with the same steps, batch size and threads on every side.
const { engineSource } = require('../dist/lib/engine/select-engine');
const { nesterov, trainDense } = require('../dist/lib/learners/dense-network');
const { range } = require('../dist/lib/statistics');
const { compare, print } = require('./measure');
const { python, tfjsFit, tfjsNode, THREADS } = require('./peers');

const ROWS = 3200;

function ourFit(engine, { rows, batchSize, epochs }) {
  const noise = (length) => Float64Array.from({ length }, () => 3.5 * (Math.random() - 0.5));
  const layout = { columns: [...range(18)], hidden: [512, 512, 512], outputs: 8, shortcut: false };
  const training = {
    features: { rows, width: 18, values: noise(rows * 18) },
    targets: Array.from({ length: 8 }, () => noise(rows)),
    steps: (epochs * rows) / batchSize,
    batchSize,
    optimiser: nesterov({ rate: 0.01, momentum: 0.9, clip: 0.5, decay: 0.01 / epochs }),
  };
  return trainDense(engine, layout, training, [{ rows: range(rows), seed: 1, onStep() {} }]);
}

module.exports = async () => {
  const tf = tfjsNode();
  const [native, wasm] = ['onnxruntime-node', 'onnxruntime-web'].map((name) => engineSource(name, THREADS)());
  for (const batchSize of [32, 128]) {
    const job = { rows: ROWS, batchSize, epochs: (500 * batchSize) / ROWS };
    const [ours, theirs] = await compare([() => ourFit(native, job), () => tfjsFit(tf, job)], { rounds: 3 });
    const work = `train 500 steps of ${batchSize} rows`;
    print(work, ours, 'tfjs-node', theirs, 2);
    print(work, ours, 'PyTorch', python({ job: 'training', ...job, threads: THREADS }).ms);
    const [portable] = await compare([() => ourFit(wasm, job)], { rounds: 1 });
    print(`${work}, WebAssembly on 1 thread`, portable, 'tfjs-node', theirs);
  }
};
