// The paper's CNN-LSTM, as functions of its weights, so that training and planning can each arrange them.
import * as tf from '@tensorflow/tfjs-core';
import type { TensorData } from '../../engine/engine';
import { uniformWeights } from '../../learners/descent';
import { seededRandom } from '../../random';
import { sum } from '../../statistics';
import { numberWidth, type Layout } from './network-inputs';

/** The operations that the LSTMs look back on. */
export const WINDOW = 5;
export const HIDDEN = 64;
export const EMBEDDING = 32;
const SHORTCUT = 64;

/** An LSTM's output and its cell. */
export type Memory = [output: tf.Tensor, cell: tf.Tensor];

/** Each weight's shape, and how far from 0 its first values may lie. */
function shapesOf(layout: Layout): Map<string, [shape: number[], reach: number]> {
  const shapes = new Map<string, [number[], number]>();
  const dense = (name: string, from: number, to: number, gain = 1) =>
    shapes.set(name, [[from, to], gain * Math.sqrt(6 / (from + to))]).set(`${name} bias`, [[to], 0]);
  const { texts, classes, isPaper } = layout;
  texts.forEach(({ alphabet, filters }, i) => {
    shapes.set(`characters ${i}`, [[alphabet.length + 1, EMBEDDING], Math.sqrt(3)]);
    dense(`filters ${i}`, 2 * EMBEDDING, filters, 3);
    dense(`text ${i}`, filters, EMBEDDING, 3);
  });
  const joined = sum([texts.length * EMBEDDING, numberWidth(layout)]);
  dense('part', joined, HIDDEN);
  shapes.set('operations', [[classes, EMBEDDING], 1]);
  for (const [name, width] of [
    ['first', EMBEDDING],
    ['second', HIDDEN],
  ] as const) {
    dense(name, width, 4 * HIDDEN);
    shapes.set(`${name} memory`, [[HIDDEN, 4 * HIDDEN], Math.sqrt(1 / HIDDEN)]);
  }
  dense('next', HIDDEN + (isPaper ? 0 : SHORTCUT), classes);
  if (!isPaper) dense('shortcut', 2 * HIDDEN + classes, SHORTCUT);
  return shapes;
}

export function initialWeights(layout: Layout, seed: number): TensorData[] {
  const random = seededRandom(seed);
  return Array.from(shapesOf(layout).values(), ([shape, reach]) => uniformWeights(shape, reach, random));
}

export class RouteNetwork {
  private readonly weights: Record<string, tf.Tensor>;

  constructor(
    private readonly layout: Layout,
    weights: tf.Tensor[],
  ) {
    this.weights = Object.fromEntries(Array.from(shapesOf(layout).keys(), (name, i) => [name, weights[i]]));
  }

  private dense(name: string, a: tf.Tensor): tf.Tensor {
    return tf.fused.matMul({ a, b: this.weights[name], bias: this.weights[`${name} bias`] });
  }

  private lookUp(name: string, codes: tf.Tensor): tf.Tensor {
    return tf.gather(this.weights[name], tf.cast(codes, 'int32'));
  }

  /**
   * The attribute vector of each part, from what `PartEncoder` gives. A kernel of 2 sees one pair of characters, so
   * each different pair is filtered once, and the pooling is a product with how often each text has it.
   */
  describe(inputs: tf.Tensor[]): tf.Tensor {
    const texts = this.layout.texts.map((_, i) => {
      const [pairs, shares] = inputs.slice(2 * i);
      const characters = tf.reshape(this.lookUp(`characters ${i}`, pairs), [-1, 2 * EMBEDDING]);
      const filtered = tf.sigmoid(this.dense(`filters ${i}`, characters));
      // Centred, since a sigmoid's average is otherwise nearly the same for every text.
      const pooled = tf.sub(tf.matMul(shares, filtered), tf.mul(tf.sum(shares, 1, true), 0.5));
      return tf.tanh(this.dense(`text ${i}`, pooled));
    });
    return this.dense('part', tf.concat([...texts, ...inputs.slice(2 * texts.length)], 1));
  }

  private lstm(name: string, input: tf.Tensor, memory?: Memory): Memory {
    const driven = this.dense(name, input);
    const sums = memory ? tf.fused.matMul({ a: memory[0], b: this.weights[`${name} memory`], bias: driven }) : driven;
    const [write, keep, fresh, show] = tf.split(sums, 4, 1);
    const written = tf.mul(tf.sigmoid(write), tf.tanh(fresh));
    const cell = memory ? tf.add(tf.mul(tf.sigmoid(keep), memory[1]), written) : written;
    return [tf.mul(tf.sigmoid(show), tf.tanh(cell)), cell];
  }

  /** One step of both LSTMs, with a row for each window. They start from nothing. */
  advance(operations: tf.Tensor, parts: tf.Tensor, memories: Memory[] = []): Memory[] {
    const first = this.lstm('first', this.lookUp('operations', operations), memories[0]);
    return [first, this.lstm('second', tf.add(first[0], parts), memories[1])];
  }

  /** `auto` also sees which operations are `done`, as five steps are too few to tell that. */
  logits(output: tf.Tensor, parts: tf.Tensor, done: tf.Tensor): tf.Tensor {
    if (this.layout.isPaper) return this.dense('next', output);
    const shortcut = tf.relu(this.dense('shortcut', tf.concat([output, parts, done], 1)));
    return this.dense('next', tf.concat([output, shortcut], 1));
  }

  /** The logits after whole windows. `windows` has a row for each of their steps. */
  logitsAfter(windows: tf.Tensor, parts: tf.Tensor, done: tf.Tensor): tf.Tensor {
    let memories: Memory[] = [];
    for (const operations of tf.unstack(windows)) memories = this.advance(operations, parts, memories);
    return this.logits(memories[1][0], parts, done);
  }
}
