// What networks that name a class have in common.
import * as tf from '@tensorflow/tfjs-core';
import type { Engine, TensorData } from '../engine/engine';
import { dealer } from '../random';
import { range } from '../statistics';
import { randomWeights, trainLayers, type Ensemble } from './network';
import { adam } from './optimisers';

export interface ClassExample {
  values: ArrayLike<number>;
  label: number;
}

/** `truths` holds each row's weight in the place of its class. */
export const crossEntropyOf = (logits: tf.Tensor, truths: tf.Tensor): tf.Scalar =>
  tf.mean(tf.sub(tf.mul(tf.logSumExp(logits, 1), tf.sum(truths, 1)), tf.sum(tf.mul(logits, truths), 1)));

/** A network that gives a logit for each class, and how it is trained. */
export interface ClassNetwork extends Pick<Ensemble, 'architecture' | 'tiny'> {
  /** Of one example. */
  shape: number[];
  classCount: number;
  /** What the examples go through before the first layer. */
  prepare?(this: void, examples: tf.Tensor): tf.Tensor;
  batchSize: number;
  rate: number;
}

export interface Schedule {
  engine: Engine;
  steps: number;
  seed: number;
  onStep(fit: number, step: number, loss: number): void;
}

/** Gives inputs and class indicators. */
function batches(examples: ClassExample[], { classCount, batchSize }: ClassNetwork, seed: number) {
  const deal = dealer(range(examples.length), seed);
  const size = examples[0].values.length;
  return (): Float32Array[] => {
    const [inputs, truths] = [size, classCount].map((width) => new Float32Array(batchSize * width));
    for (let at = 0; at < batchSize; at++) {
      const { values, label } = examples[deal()];
      inputs.set(values, at * size);
      truths[at * classCount + label] = 1;
    }
    return [inputs, truths];
  };
}

/** The trained weights for each set of examples. */
export function trainClassNetworks(network: ClassNetwork, schedule: Schedule, sets: ClassExample[][]) {
  const { architecture, shape, classCount, prepare = (examples) => examples, batchSize, rate, tiny } = network;
  const { engine, steps, seed } = schedule;
  const initialWeights = randomWeights(architecture, seed);
  return trainLayers(
    engine,
    architecture,
    {
      steps,
      tiny,
      optimiser: adam({ rate, steps, weightDecay: 0 }),
      batchShapes: [
        [batchSize, ...shape],
        [batchSize, classCount],
      ],
      loss: (forward, [inputs, truths]) => crossEntropyOf(forward(prepare(inputs)), truths),
    },
    sets.map((examples, fit) => ({
      initialWeights,
      nextBatch: batches(examples, network, seed),
      onStep: (step, loss) => schedule.onStep(fit, step, loss),
    })),
  );
}

/** Gives the logits of one example. */
export const withTrainedWeights = (network: ClassNetwork, weights: TensorData[]): Ensemble => ({
  ...network,
  members: [weights],
  inputs: [[1, ...network.shape]],
  compute: ([example], answer) => answer(network.prepare?.(example) ?? example),
});
