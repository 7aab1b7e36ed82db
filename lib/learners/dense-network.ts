import * as tf from '@tensorflow/tfjs-core';
import { input, layers, model, type SymbolicTensor } from '@tensorflow/tfjs-layers';
import type { Engine, TensorData } from '../engine/engine';
import { MachiningError } from '../errors';
import { dealer } from '../random';
import { sum } from '../statistics';
import type { Features } from './features';
import { compileEnsemble, randomWeights, trainLayers, type Architecture, type Ensemble } from './network';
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

const isTiny = (weights: TensorData[], rows: number) => rows * sum(weights.map(({ values }) => values.length)) < TINY;

const denseLayers =
  ({ columns, hidden, outputs, shortcut }: DenseLayout): Architecture =>
  (blank) => {
    const dense = (from: SymbolicTensor, units: number, activation: 'relu' | 'linear') =>
      layers.dense({ units, activation, ...blank() }).apply(from) as SymbolicTensor;
    const inputs = input({ shape: [columns.length] });
    const deep = hidden.reduce((from, units) => dense(from, units, 'relu'), inputs);
    const answer = dense(deep, outputs, 'linear');
    if (!shortcut) return model({ inputs, outputs: answer });
    return model({ inputs, outputs: layers.add().apply([answer, dense(inputs, outputs, 'linear')]) as SymbolicTensor });
  };

function gather(into: Float32Array, at: number, { values, width }: Features, row: number, columns: number[]): void {
  for (let i = 0; i < columns.length; i++) into[at * columns.length + i] = values[row * width + columns[i]];
}

/** Batches of inputs, targets and each target's weight, which is 0 for a gap. Every epoch has a new order. */
function batches(
  { columns, outputs }: DenseLayout,
  { features, targets, batchSize }: DenseTraining,
  { rows, seed }: DenseFit,
) {
  const deal = dealer(rows, seed);
  return () => {
    const batch = [columns.length, outputs, outputs].map((width) => new Float32Array(batchSize * width));
    const [inputs, truths, known] = batch;
    for (let at = 0; at < batchSize; at++) {
      const row = deal();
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
  const architecture = denseLayers(layout);
  const starts = fits.map(({ seed }) => randomWeights(architecture, seed));
  const { batchSize } = training;
  const weights = await trainLayers(
    engine,
    architecture,
    {
      ...training,
      stepsPerRun: STEPS_PER_RUN,
      tiny: isTiny(starts[0], batchSize),
      batchShapes: [layout.columns.length, layout.outputs, layout.outputs].map((width) => [batchSize, width]),
      loss: (forward, [inputs, truths, known]) => tf.mean(tf.square(tf.mul(tf.sub(forward(inputs), truths), known))),
    },
    fits.map((fit, i) => ({ ...fit, initialWeights: starts[i], nextBatch: batches(layout, training, fit) })),
  );
  if (weights.flat().every(({ values }) => values.every(Number.isFinite))) return weights;
  throw new MachiningError('bad-setting', 'The network diverged. Lower learningRate.');
}

export const averaging = ({ layout, members }: DenseEnsemble, rows: number): Ensemble => ({
  architecture: denseLayers(layout),
  members,
  inputs: [[rows, layout.columns.length]],
  tiny: isTiny(members[0], rows),
  compute([features], answer) {
    const total = answer(features).reduce((a, b) => tf.add(a, b));
    return [members.length === 1 ? total : tf.div(total, members.length)];
  },
});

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
  const program = await compileEnsemble(engine, averaging(ensemble, batchSize));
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
    dispose: () => program.dispose(),
  };
}
