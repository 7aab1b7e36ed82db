// Layers, seen as a function of their weights, so that any engine can train and run them.
import * as tf from '@tensorflow/tfjs-core';
import type { LayersModel } from '@tensorflow/tfjs-layers';
import { onBackend } from '../engine/backends';
import type { Computation, Engine, Program, TensorData } from '../engine/engine';
import { trace } from '../engine/trace';
import { seededRandom } from '../random';
import { descend, uniformWeights, type Descent, type Fit } from './descent';

/** `blank` gives settings for each layer that has weights. Those are filled in later, so zeros will do. */
export type Architecture = (blank: () => { name: string; kernelInitializer: 'zeros' }) => LayersModel;

export interface Training extends Omit<Descent, 'slopes'> {
  loss(forward: (input: tf.Tensor) => tf.Tensor, batch: tf.Tensor[]): tf.Scalar;
}

/** Trained networks of one architecture, and how their answers are used. */
export interface Ensemble extends Pick<Computation, 'inputs' | 'tiny'> {
  architecture: Architecture;
  members: TensorData[][];
  /** `answer` gives each member's output. */
  compute(inputs: tf.Tensor[], answer: (input: tf.Tensor) => tf.Tensor[]): tf.Tensor[];
}

const variablesOf = (layers: LayersModel) => layers.trainableWeights.map((weight) => weight.read() as tf.Variable);

let named = 0;

/** Names must differ from those of any other copy of TensorFlow.js in the process, as all share one registry. */
const build = (architecture: Architecture) =>
  onBackend('cpu', () => architecture(() => ({ name: `machining${named++}`, kernelInitializer: 'zeros' })));

function withWeights(layers: LayersModel, weights: tf.Tensor[]): (input: tf.Tensor) => tf.Tensor {
  variablesOf(layers).forEach((variable, i) => variable.assign(weights[i]));
  return (input) => layers.apply(input) as tf.Tensor;
}

/** Glorot's uniform kernels, and biases of zero. */
export function randomWeights(architecture: Architecture, seed: number): TensorData[] {
  const random = seededRandom(seed);
  const layers = build(architecture);
  const weights = variablesOf(layers).map(({ shape, size }) => {
    const [from, to] = shape.slice(-2);
    return uniformWeights(shape, shape.length > 1 ? Math.sqrt(6 / (size / from + size / to)) : 0, random);
  });
  layers.dispose();
  return weights;
}

/** The trained weights of each fit. */
export function trainLayers(engine: Engine, architecture: Architecture, training: Training, fits: Fit[]) {
  const layers = build(architecture);
  const variables = variablesOf(layers);
  const slopes: Descent['slopes'] = (weights, batch) => {
    const forward = withWeights(layers, weights);
    const { value, grads } = tf.variableGrads(() => training.loss(forward, batch), variables);
    return { value, grads: variables.map(({ name }) => grads[name]) };
  };
  return descend(engine, { ...training, slopes }, fits).finally(() => layers.dispose());
}

function answering(layers: LayersModel, ensemble: Ensemble): Computation {
  const { members, tiny } = ensemble;
  const size = members[0].length;
  return {
    inputs: ensemble.inputs,
    constants: members.flat(),
    tiny,
    compute: ({ inputs, constants }) => ({
      outputs: ensemble.compute(inputs, (input) =>
        members.map((_, i) => withWeights(layers, constants.slice(i * size, (i + 1) * size))(input)),
      ),
    }),
  };
}

export async function compileEnsemble(engine: Engine, ensemble: Ensemble): Promise<Program> {
  const layers = build(ensemble.architecture);
  const program = await engine.compile(answering(layers, ensemble));
  return { ...program, dispose: () => program.dispose().then(() => void layers.dispose()) };
}

export function ensembleToOnnx(ensemble: Ensemble): Uint8Array {
  const layers = build(ensemble.architecture);
  try {
    return trace(answering(layers, ensemble)).onnx;
  } finally {
    layers.dispose();
  }
}
