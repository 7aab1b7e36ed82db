import * as tf from '@tensorflow/tfjs-core';
import { initializers, input, layers, model, type SymbolicTensor } from '@tensorflow/tfjs-layers';
import type { Computation, Engine, TensorData } from '../engine/engine';
import { trace } from '../engine/trace';
import { MachiningError } from '../errors';
import { seededRandom, shuffle } from '../random';
import { sum } from '../statistics';
import type { Features } from './features';
import { Network } from './network';
import type { Optimiser } from './optimisers';

export { adam, nesterov } from './optimisers';

export interface DenseLayout {
  /** The features that it reads. */
  columns: number[];
  hidden: number[];
  outputs: number;
  /** Adds a linear path from inputs to outputs, which carries a trend beyond the rows seen. */
  shortcut: boolean;
}

/** Networks of one layout, whose answers are averaged. */
export interface DenseEnsemble {
  layout: DenseLayout;
  members: TensorData[][];
}

export interface DenseTraining {
  features: Features;
  targets: Float64Array[];
  steps: number;
  batchSize: number;
  optimiser: Optimiser;
}

export interface DenseFit {
  rows: Int32Array;
  seed: number;
  onStep(step: number, loss: number): void;
}

export const STEPS_PER_RUN = 10;
/** Multiplications in a batch's forward pass. */
const TINY = 4e6;

/** Without a seed the weights start at zero, which is quicker when trained ones will replace them. */
function denseNetwork({ columns, hidden, outputs, shortcut }: DenseLayout, seed?: number): Network {
  let layerCount = 0;
  const dense = (from: SymbolicTensor, units: number, activation: 'relu' | 'linear') => {
    const kernelInitializer =
      seed === undefined ? 'zeros' : initializers.glorotUniform({ seed: seed * 16 + ++layerCount });
    return layers.dense({ units, activation, kernelInitializer }).apply(from) as SymbolicTensor;
  };
  return new Network(() => {
    const inputs = input({ shape: [columns.length] });
    const deep = hidden.reduce((from, units) => dense(from, units, 'relu'), inputs);
    const answer = dense(deep, outputs, 'linear');
    if (!shortcut) return model({ inputs, outputs: answer });
    return model({ inputs, outputs: layers.add().apply([answer, dense(inputs, outputs, 'linear')]) as SymbolicTensor });
  });
}

function gather(into: Float32Array, at: number, { values, width }: Features, row: number, columns: number[]): void {
  for (let i = 0; i < columns.length; i++) into[at * columns.length + i] = values[row * width + columns[i]];
}

/** Batches of inputs, targets and each target's weight, which is 0 for a gap. Every epoch has a new order. */
function batches(
  { columns, outputs }: DenseLayout,
  { features, targets, batchSize }: DenseTraining,
  { rows, seed }: DenseFit,
) {
  const random = seededRandom(seed);
  const order = rows.slice();
  let taken = 0;
  return () => {
    const batch = [columns.length, outputs, outputs].map((width) => new Float32Array(batchSize * width));
    const [inputs, truths, known] = batch;
    for (let at = 0; at < batchSize; at++, taken++) {
      if (taken % order.length === 0) shuffle(order, random);
      const row = order[taken % order.length];
      gather(inputs, at, features, row, columns);
      for (let t = 0; t < outputs; t++) {
        known[at * outputs + t] = Number(!Number.isNaN(targets[t][row]));
        truths[at * outputs + t] = targets[t][row] || 0;
      }
    }
    return batch;
  };
}

/** Minimises the mean squared error over the targets that are known. */
export async function trainDense(
  engine: Engine,
  layout: DenseLayout,
  training: DenseTraining,
  fits: DenseFit[],
): Promise<TensorData[][]> {
  const networks = fits.map(({ seed }) => denseNetwork(layout, seed));
  try {
    const weights = await networks[0].train(
      engine,
      {
        ...training,
        stepsPerRun: STEPS_PER_RUN,
        tiny: training.batchSize * sum(networks[0].initialWeights.map(({ values }) => values.length)) < TINY,
        batchShapes: [layout.columns.length, layout.outputs, layout.outputs].map((width) => [
          training.batchSize,
          width,
        ]),
        loss: (forward, [inputs, truths, known]) => tf.mean(tf.square(tf.mul(tf.sub(forward(inputs), truths), known))),
      },
      fits.map((fit, i) => ({
        ...fit,
        initialWeights: networks[i].initialWeights,
        nextBatch: batches(layout, training, fit),
      })),
    );
    if (weights.flat().every(({ values }) => values.every(Number.isFinite))) return weights;
    throw new MachiningError('bad-setting', 'The network diverged. Lower learningRate.');
  } finally {
    for (const network of networks) network.dispose();
  }
}

function answering(network: Network, { layout, members }: DenseEnsemble, rows: number): Computation {
  const size = members[0].length;
  return {
    inputs: [[rows, layout.columns.length]],
    constants: members.flat(),
    compute({ inputs, constants }) {
      const answers = members.map((_, i) => network.forward(constants.slice(i * size, (i + 1) * size), inputs[0]));
      const total = answers.reduce((a, b) => tf.add(a, b));
      return { outputs: [members.length === 1 ? total : tf.div(total, members.length)] };
    },
  };
}

export interface DensePredictor {
  /** The outputs of each row, one row after another. */
  predict(features: Features, rows: ArrayLike<number>): Promise<Float32Array>;
  dispose(): Promise<void>;
}

/** Compiled for `batchSize` rows at a time: 1 for live records, more for tables. */
export async function densePredictor(
  engine: Engine,
  ensemble: DenseEnsemble,
  batchSize: number,
): Promise<DensePredictor> {
  const { columns, outputs } = ensemble.layout;
  const network = denseNetwork(ensemble.layout);
  const program = await engine.compile(answering(network, ensemble, batchSize));
  return {
    async predict(features, rows) {
      const answers = new Float32Array(Math.ceil(rows.length / batchSize) * batchSize * outputs);
      const batch = new Float32Array(batchSize * columns.length);
      for (let first = 0; first < rows.length; first += batchSize) {
        const count = Math.min(batchSize, rows.length - first);
        for (let at = 0; at < count; at++) gather(batch, at, features, rows[first + at], columns);
        answers.set((await program.run([batch]))[0], first * outputs);
      }
      return answers;
    },
    async dispose() {
      await program.dispose();
      network.dispose();
    },
  };
}

export interface Scaling {
  centre: ArrayLike<number>;
  scale: ArrayLike<number>;
}

/** An ONNX model for one row, which takes features and gives targets in their own units. */
export function denseToOnnx(ensemble: DenseEnsemble, inputScaling: Scaling, outputScaling: Scaling): Uint8Array {
  const network = denseNetwork(ensemble.layout);
  const scaled = answering(network, ensemble, 1);
  const vector = (values: ArrayLike<number>) => tf.tensor1d(Float32Array.from(values));
  try {
    return trace({
      ...scaled,
      compute(tensors) {
        const inputs = [tf.div(tf.sub(tensors.inputs[0], vector(inputScaling.centre)), vector(inputScaling.scale))];
        const [answer] = scaled.compute({ ...tensors, inputs }).outputs;
        return { outputs: [tf.add(tf.mul(answer, vector(outputScaling.scale)), vector(outputScaling.centre))] };
      },
    }).onnx;
  } finally {
    network.dispose();
  }
}
