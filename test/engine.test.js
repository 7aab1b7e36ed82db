const assert = require('node:assert/strict');
const tf = require('@tensorflow/tfjs-core');
const { layers, sequential } = require('@tensorflow/tfjs-layers');
const { eagerEngine } = require('../dist/lib/engine/eager-engine');
const { engineSource } = require('../dist/lib/engine/select-engine');
const { compileEnsemble, randomWeights, trainLayers } = require('../dist/lib/learners/network');
const { adam, nesterov } = require('../dist/lib/learners/optimisers');
const { seededRandom } = require('../dist/lib/random');
const { assertClose, needsTfjsNode } = require('./support/assertions');

const squaredError = (answer, truth) => tf.mean(tf.square(tf.sub(answer, truth)));
const crossEntropy = (logits, truth) => tf.neg(tf.mean(tf.mul(tf.logSoftmax(logits), tf.abs(truth))));

// The default, orthogonal, needs the chained operations that tfjs-core alone lacks.
const recurrentInitializer = 'glorotUniform';

const ARCHITECTURES = {
  'dense layers': {
    input: [5],
    loss: squaredError,
    stack: (inputShape) => [
      layers.dense({ inputShape, units: 8, activation: 'relu' }),
      layers.dense({ units: 6, activation: 'sigmoid' }),
      layers.dense({ units: 3 }),
    ],
  },
  'a picture CNN': {
    input: [15, 12, 2],
    loss: crossEntropy,
    stack: (inputShape) => [
      layers.conv2d({ inputShape, filters: 4, kernelSize: 3, activation: 'relu' }),
      layers.maxPooling2d({ poolSize: 2 }),
      layers.conv2d({ filters: 5, kernelSize: 3, strides: 2, padding: 'same', activation: 'relu' }),
      layers.conv2d({ filters: 3, kernelSize: 3, padding: 'same' }),
      layers.conv2d({ filters: 3, kernelSize: 2, strides: 2 }),
      layers.flatten(),
      layers.dense({ units: 3 }),
    ],
  },
  'a signal CNN': {
    input: [23, 2],
    loss: squaredError,
    stack: (inputShape) => [
      layers.conv1d({ inputShape, filters: 4, kernelSize: 4, padding: 'same', activation: 'elu' }),
      layers.maxPooling1d({ poolSize: 2 }),
      layers.conv1d({ filters: 4, kernelSize: 3, activation: 'sigmoid' }),
      layers.averagePooling1d({ poolSize: 2 }),
      layers.globalAveragePooling1d({}),
      layers.dense({ units: 3, activation: 'softmax' }),
    ],
  },
  'stacked LSTMs': {
    input: [4, 3],
    loss: crossEntropy,
    stack: (inputShape) => [
      layers.lstm({
        inputShape,
        units: 5,
        returnSequences: true,
        recurrentActivation: 'sigmoid',
        recurrentInitializer,
      }),
      layers.lstm({ units: 3, recurrentInitializer }),
    ],
  },
};

/** Operations on a picture of [1, 6, 8, 3] that no network above has. */
const OPERATIONS = {
  'a maximum along one axis': (x) => tf.max(x, 2),
  'mirrored padding': (x) =>
    tf.mirrorPad(
      x,
      [
        [0, 0],
        [2, 1],
        [1, 3],
        [0, 0],
      ],
      'reflect',
    ),
  enlarging: (x) => tf.image.resizeBilinear(x, [9, 13], false, true),
  shrinking: (x) => tf.image.resizeBilinear(x, [4, 5], false, true),
  'an average that reaches over the edge': (x) => tf.avgPool(x, 5, 1, 'same'),
  'picking rows, and adding them back': (x) => {
    const rows = tf.tensor1d([4, 0, 4], 'int32');
    return tf.unsortedSegmentSum(tf.gather(tf.reshape(x, [6, 24]), rows), rows, 5);
  },
  softplus: (x) => tf.softplus(tf.mul(x, 20)),
};

const BATCH = 4;
const oracle = eagerEngine('cpu');

/** A network with seeded weights, and a seeded batch for it. */
function example({ input, stack }) {
  const random = seededRandom(7);
  const noise = (shape) => Float32Array.from({ length: tf.util.sizeFromShape(shape) }, () => random() - 0.5);
  const architecture = () => sequential({ layers: stack(input) });
  const initialWeights = randomWeights(architecture, 1).map(({ shape }) => ({ shape, values: noise(shape) }));
  const batchShapes = [
    [BATCH, ...input],
    [BATCH, 3],
  ];
  return { architecture, initialWeights, batchShapes, batch: batchShapes.map(noise) };
}

async function outputs(engine, network) {
  const { architecture, initialWeights, batchShapes, batch } = example(network);
  const program = await compileEnsemble(engine, {
    architecture,
    members: [initialWeights],
    inputs: [batchShapes[0]],
    compute: ([input], answer) => answer(input),
  });
  const [answer] = await program.run([batch[0]]);
  await program.dispose();
  return answer;
}

async function weightsAfter(engine, network, optimiser, steps, stepsPerRun) {
  const { architecture, initialWeights, batchShapes, batch } = example(network);
  const loss = (forward, [input, truth]) => network.loss(forward(input), truth);
  const fit = { initialWeights, nextBatch: () => batch };
  const [first, weights] = await trainLayers(
    engine,
    architecture,
    { steps, stepsPerRun, optimiser, batchShapes, loss },
    [fit, fit],
  );
  assert.deepEqual(weights, first, 'a fit must not depend on the one before it');
  return weights.map(({ values }) => values);
}

async function valuesOf(engine, operation) {
  const compute = ({ inputs }) => ({ outputs: [operation(inputs[0])] });
  const program = await engine.compile({ inputs: [[1, 6, 8, 3]], compute });
  const [values] = await program.run([Float32Array.from({ length: 144 }, (_, i) => Math.sin(i * i))]);
  await program.dispose();
  return values;
}

const keepGradient = { slots: 0, rate: () => 1, update: (_, gradient) => [gradient] };

for (const name of ['onnxruntime-node', 'onnxruntime-web', 'tfjs-node']) {
  describe(`engine ${name}`, () => {
    const engine = engineSource(name, 1);
    if (name === 'tfjs-node') before(needsTfjsNode);

    for (const [title, architecture] of Object.entries(ARCHITECTURES)) {
      it(`gives the cpu backend's outputs for ${title}`, async () => {
        assertClose(await outputs(engine(), architecture), await outputs(oracle, architecture), 1e-5);
      });

      it(`gives the cpu backend's gradients for ${title}`, async () => {
        const expected = await weightsAfter(oracle, architecture, keepGradient, 1);
        const actual = await weightsAfter(engine(), architecture, keepGradient, 1);
        expected.forEach((gradient, i) => {
          const largest = Math.max(...gradient.map(Math.abs));
          assert.ok(largest > 0, `gradient ${i} is all zero, so it tests nothing`);
          assertClose(actual[i], gradient, largest * 1e-3);
        });
      });
    }

    for (const [title, operation] of Object.entries(OPERATIONS)) {
      it(`gives the cpu backend's values for ${title}`, async () => {
        assertClose(await valuesOf(engine(), operation), await valuesOf(oracle, operation), 1e-5);
      });
    }

    it('carries weights and optimiser state from step to step, and from run to run', async () => {
      const optimisers = [
        nesterov({ rate: 0.1, momentum: 0.9, clip: 0.05, decay: 0.1 }),
        adam({ rate: 0.01, steps: 10, weightDecay: 0.1 }),
      ];
      for (const optimiser of optimisers) {
        const expected = await weightsAfter(oracle, ARCHITECTURES['dense layers'], optimiser, 10);
        const actual = await weightsAfter(engine(), ARCHITECTURES['dense layers'], optimiser, 10, 4);
        expected.forEach((weight, i) => assertClose(actual[i], weight, 1e-4));
      }
    });

    it('leaves no tensors behind', async () => {
      const tensorsBefore = tf.engine().state.numTensors;
      await outputs(engine(), ARCHITECTURES['dense layers']);
      await weightsAfter(engine(), ARCHITECTURES['dense layers'], adam({ rate: 0.1, steps: 5, weightDecay: 0 }), 5);
      assert.equal(tf.engine().state.numTensors, tensorsBefore);
    });
  });
}

async function weightsInTfjs(network, optimizer) {
  const { architecture, initialWeights, batchShapes, batch } = example(network);
  const model = architecture();
  model.setWeights(initialWeights.map(({ values, shape }) => tf.tensor(values, shape)));
  model.compile({ optimizer, loss: 'meanSquaredError' });
  const [input, truth] = batch.map((values, i) => tf.tensor(values, batchShapes[i]));
  for (let step = 0; step < 8; step++) await model.trainOnBatch(input, truth);
  return model.getWeights().map((weight) => weight.dataSync());
}

describe('optimisers', () => {
  it('adam follows the formula of Loshchilov and Hutter, with a rate that falls along half a cosine', () => {
    const [steps, weightDecay] = [20, 0.1];
    const optimiser = adam({ rate: 0.05, steps, weightDecay });
    let [weight, first, second] = [1, 0, 0];
    let state = [weight, first, second].map((value) => tf.scalar(value));
    for (let step = 1; step <= steps; step++) {
      const gradient = Math.sin(step) + 0.5;
      state = optimiser.update(state[0], tf.scalar(gradient), state.slice(1), tf.scalar(optimiser.rate(step - 1)));
      [first, second] = [0.9 * first + 0.1 * gradient, 0.99 * second + 0.01 * gradient ** 2];
      const unbias = Math.sqrt(1 - 0.99 ** step) / (1 - 0.9 ** step);
      const rate = (0.05 * unbias * (1 + Math.cos((Math.PI * (step - 1)) / steps))) / 2;
      weight -= rate * (first / Math.sqrt(second) + weightDecay * weight);
      assertClose(state[0].dataSync()[0], weight, 1e-5);
    }
  });

  it("nesterov follows TensorFlow.js's own momentum optimiser", async () => {
    const architecture = ARCHITECTURES['dense layers'];
    const ours = await weightsAfter(oracle, architecture, nesterov({ rate: 0.1, momentum: 0.9, clip: 9, decay: 0 }), 8);
    (await weightsInTfjs(architecture, tf.train.momentum(0.1, 0.9, true))).forEach((values, i) =>
      assertClose(ours[i], values, 1e-5),
    );
  });
});
