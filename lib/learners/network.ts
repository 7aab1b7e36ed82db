// Layers, seen as a function of their weights, so that any engine can train and run them.
import * as tf from '@tensorflow/tfjs-core';
import { initializers, type LayersModel } from '@tensorflow/tfjs-layers';
import { onBackend } from '../engine/backends';
import type { Computation, Engine, Program, TensorData } from '../engine/engine';
import { trace } from '../engine/trace';
import { descend, type Descent, type Fit } from './descent';

/** Each call of `weights` gives the next layer's `kernelInitializer`. */
export type Architecture = (weights: () => 'zeros' | ReturnType<typeof initializers.glorotUniform>) => LayersModel;

export interface Training extends Omit<Descent, 'slopes'> {
  loss(forward: (input: tf.Tensor) => tf.Tensor, batch: tf.Tensor[]): tf.Scalar;
}

/** Trained networks of one architecture, and how their answers are used. */
export interface Ensemble extends Pick<Computation, 'tiny'> {
  architecture: Architecture;
  members: TensorData[][];
  inputShape: number[];
  /** `answer` gives each member's output. */
  compute(input: tf.Tensor, answer: (input: tf.Tensor) => tf.Tensor[]): tf.Tensor[];
}

const variablesOf = (layers: LayersModel) => layers.trainableWeights.map((weight) => weight.read() as tf.Variable);

/** Its weights are zeros, which is quickest, as others will take their place. */
const blank = (architecture: Architecture) => onBackend('cpu', () => architecture(() => 'zeros'));

function withWeights(layers: LayersModel, weights: tf.Tensor[]): (input: tf.Tensor) => tf.Tensor {
  variablesOf(layers).forEach((variable, i) => variable.assign(weights[i]));
  return (input) => layers.apply(input) as tf.Tensor;
}

/** The layers take the seeds from `firstSeed` on. */
export function randomWeights(architecture: Architecture, firstSeed: number): TensorData[] {
  let seed = firstSeed;
  const layers = onBackend('cpu', () => architecture(() => initializers.glorotUniform({ seed: seed++ })));
  const weights = variablesOf(layers).map((each) => ({ shape: each.shape, values: each.dataSync<'float32'>() }));
  layers.dispose();
  return weights;
}

/** Leaves room for the layers, so that networks of neighbouring seeds share no weights. */
export const firstSeedOf = (seed: number): number => 16 * seed + 1;

/** The trained weights of each fit. */
export function trainLayers(engine: Engine, architecture: Architecture, training: Training, fits: Fit[]) {
  const layers = blank(architecture);
  const variables = variablesOf(layers);
  const slopes: Descent['slopes'] = (weights, batch) => {
    const forward = withWeights(layers, weights);
    const { value, grads } = tf.variableGrads(() => training.loss(forward, batch), variables);
    return { value, grads: variables.map(({ name }) => grads[name]) };
  };
  return descend(engine, { ...training, slopes }, fits).finally(() => layers.dispose());
}

function answering(layers: LayersModel, ensemble: Ensemble): Computation {
  const { members, inputShape, tiny } = ensemble;
  const size = members[0].length;
  return {
    inputs: [inputShape],
    constants: members.flat(),
    tiny,
    compute: ({ inputs, constants }) => ({
      outputs: ensemble.compute(inputs[0], (input) =>
        members.map((_, i) => withWeights(layers, constants.slice(i * size, (i + 1) * size))(input)),
      ),
    }),
  };
}

export async function compileEnsemble(engine: Engine, ensemble: Ensemble): Promise<Program> {
  const layers = blank(ensemble.architecture);
  const program = await engine.compile(answering(layers, ensemble));
  return { ...program, dispose: () => program.dispose().then(() => void layers.dispose()) };
}

export function ensembleToOnnx(ensemble: Ensemble): Uint8Array {
  const layers = blank(ensemble.architecture);
  try {
    return trace(answering(layers, ensemble)).onnx;
  } finally {
    layers.dispose();
  }
}
