// What networks that name a class have in common.
import * as tf from '@tensorflow/tfjs-core';
import { seededRandom, shuffle } from '../random';
import { range } from '../statistics';
import type { Training } from './network';

export interface ClassExample {
  values: ArrayLike<number>;
  label: number;
}

/** `truths` holds each row's weight in the place of its class. */
export const crossEntropyOf = (logits: tf.Tensor, truths: tf.Tensor): tf.Scalar =>
  tf.mean(tf.sub(tf.mul(tf.logSumExp(logits, 1), tf.sum(truths, 1)), tf.sum(tf.mul(logits, truths), 1)));

/** The loss of a network that gives logits, whose inputs go through `prepare` first. */
export const crossEntropy =
  (prepare: (inputs: tf.Tensor) => tf.Tensor): Training['loss'] =>
  (forward, [inputs, truths]) =>
    crossEntropyOf(forward(prepare(inputs)), truths);

/** Gives inputs and class indicators, in a new order for each epoch. */
export function classBatches(examples: ClassExample[], classCount: number, batchSize: number, seed: number) {
  const random = seededRandom(seed);
  const order = range(examples.length);
  const size = examples[0].values.length;
  let taken = 0;
  return (): Float32Array[] => {
    const [inputs, truths] = [size, classCount].map((width) => new Float32Array(batchSize * width));
    for (let at = 0; at < batchSize; at++, taken++) {
      if (taken % order.length === 0) shuffle(order, random);
      const { values, label } = examples[order[taken % order.length]];
      inputs.set(values, at * size);
      truths[at * classCount + label] = 1;
    }
    return [inputs, truths];
  };
}
