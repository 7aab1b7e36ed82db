// diagnose-fault: its network beside tfjs-node's, a live stream, and how training grows with the data.
const { execFileSync } = require('node:child_process');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { toCsv } = require('../demo/lathe');
const { samplesOf, spindle } = require('../demo/spindle');
const { engineSource } = require('../dist/lib/engine/select-engine');
const { BATCH, cnnLayers, fitCnns, foldedShape } = require('../dist/lib/tasks/diagnose-fault/cnn');
const { freshFolder } = require('../test/support/folders');
const { startFlow, stopFlow } = require('./flow');
const { compare, print, time } = require('./measure');
const { tfjsNode, THREADS } = require('./peers');

const [SAMPLE_RATE, WINDOW] = [12_000, 1024];
const CONDITIONS = ['normal', 'unbalance', 'bearing'];

/** Eight channels. The faults are faint, so that no cheap member is flawless and all five are trained. */
function machine(seed) {
  const sensors = [0, 1, 2, 3].map((i) => spindle({ seed: 4 * seed + i, sampleRate: SAMPLE_RATE }));
  return (count, condition) =>
    Object.fromEntries(
      sensors.flatMap((take, i) =>
        Object.entries(take(count, condition, 0.08)).map(([name, list]) => [name + i, list]),
      ),
    );
}

function logOf(runs) {
  const filename = join(freshFolder(), 'log.csv');
  const tables = Array.from({ length: runs }, (_, run) => {
    const label = CONDITIONS[run % CONDITIONS.length];
    const text = toCsv(samplesOf(machine(run)(4 * WINDOW, label)).map((sample) => ({ run, label, ...sample })));
    return (run === 0 ? text : text.slice(text.indexOf('\n') + 1)).trimEnd();
  });
  writeFileSync(filename, tables.join('\n'));
  return filename;
}

async function network(shape) {
  const tf = tfjsNode();
  const [count, epochs, classCount] = [10 * BATCH, 40, 4];
  const size = shape.channels * shape.length;
  const examples = Array.from({ length: count }, (_, i) => ({
    values: Float32Array.from({ length: size }, Math.random),
    label: i % classCount,
  }));
  const engine = engineSource('auto', THREADS);
  const training = { shape, classCount, engine, steps: (epochs * count) / BATCH, seed: 1, onStep() {} };
  async function peer() {
    await tf.setBackend('tensorflow');
    const model = cnnLayers(shape, classCount, 1);
    model.compile({ optimizer: tf.train.adam(0.003), loss: tf.losses.softmaxCrossEntropy });
    const truths = tf.oneHot(
      examples.map(({ label }) => label),
      classCount,
    );
    await model.fit(tf.randomUniform([count, ...foldedShape(shape)]), truths, { batchSize: BATCH, epochs, verbose: 0 });
  }
  const [ours, theirs] = await compare([() => fitCnns(training, [examples]), peer], { rounds: 3 });
  print(`train the CNN on ${count} windows of ${shape.channels} × ${shape.length}`, ours, 'tfjs-node', theirs, 2);
}

async function stream() {
  const node = { type: 'diagnose-fault', window: WINDOW, sampleRate: SAMPLE_RATE, maxPauseSeconds: 60 };
  const send = await startFlow(['auto', 'paper'].map((method) => ({ ...node, id: method, method })));
  const filename = logOf(24);
  for (const id of ['auto', 'paper']) {
    await send(id, { command: 'train', filename });
    for (const length of [120, 1200]) {
      const take = machine(99);
      const blocks = Array.from({ length: (5 * SAMPLE_RATE) / length }, () => take(length, 'normal'));
      const play = async () => {
        for (const payload of blocks) await send(id, { payload });
      };
      const [ms] = await compare([play], { rounds: 5 });
      print(`5 s of 8 channels at 12 kHz in blocks of ${length}, ${id}`, ms, 'real time', 5000, 10);
    }
  }
  await stopFlow();
}

/** In a process of its own, so that its peak memory is known. */
async function growth(runs) {
  const script = `require('../dist/lib').TrainedModel.train('diagnose-fault', { filename: process.argv[1] }, { window: ${WINDOW} })
    .then(() => console.log(process.resourceUsage().maxRSS >> 10))`;
  const filename = logOf(runs);
  let megabytes;
  const ms = await time(() => (megabytes = Number(execFileSync(process.execPath, ['-e', script, filename]))));
  print(`train on ${runs * 4 * WINDOW} samples of 8 channels (${megabytes} MB)`, ms);
}

module.exports = async () => {
  await network({ channels: 6, length: 100 });
  await network({ channels: 8, length: WINDOW });
  await stream();
  for (const runs of [24, 240]) await growth(runs);
};
