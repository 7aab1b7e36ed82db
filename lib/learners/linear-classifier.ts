// Linear classifiers, such as multinomial logistic regression, with an L2 penalty, in which every class counts the same.
import * as tf from '@tensorflow/tfjs-core';
import type { Computation, Engine } from '../engine/engine';
import { rowOf, type Matrix } from './features';
import { minimise } from './minimise';
import { predictLinear, type LinearWeights } from './ridge';

/** One for each class. */
export type LinearClassifier = LinearWeights[];

export type Loss = 'logistic' | 'squared';

const MOST_STEPS = 200;
/** Among thousands of features, many say the same, and together they would escape a fixed penalty. */
const penaltyFor = (width: number) => Math.max(1, width / 100);
/** An intercept has to move as far as all weights together, so it is fitted in larger units. */
const interceptUnit = (width: number) => Math.sqrt(width);
/** In standard deviations. One wild value must not decide a fit. */
const FURTHEST = 8;

export const logitsOf = (linear: LinearClassifier, row: ArrayLike<number>): number[] =>
  linear.map((weights) => predictLinear(weights, row));

/** For each class, the weight of one of its rows when all classes weigh the same and a row weighs 1 on average. */
function balancingWeights(labels: Uint8Array, rows: Int32Array, classCount: number): Float64Array {
  const counts = new Float64Array(classCount);
  for (const row of rows) counts[labels[row]]++;
  return counts.map((count) => rows.length / (classCount * count));
}

function standardise(features: Matrix) {
  const { rows, width } = features;
  const [centre, squares] = [new Float64Array(width), new Float64Array(width)];
  for (let row = 0; row < rows; row++) {
    const values = rowOf(features, row);
    for (let i = 0; i < width; i++) {
      const offset = values[i] - centre[i];
      centre[i] += offset / (row + 1);
      squares[i] += offset * (values[i] - centre[i]);
    }
  }
  const factor = squares.map((total) => (total > 1e-12 * rows ? Math.sqrt(rows / total) : 0));
  const standardised = new Float32Array(rows * width);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let i = 0; i < width; i++, at++) {
      standardised[at] = Math.max(-FURTHEST, Math.min(FURTHEST, (features.values[at] - centre[i]) * factor[i]));
    }
  }
  return { centre, factor, standardised };
}

/** The total loss, and its slope for each logit. `truths` holds each row's weight in the place of its class. */
const LOSSES = {
  logistic(logits: tf.Tensor, truths: tf.Tensor) {
    const chances = tf.softmax(logits);
    return {
      loss: tf.neg(tf.sum(tf.mul(truths, tf.log(tf.add(chances, 1e-30))))),
      errors: tf.sub(tf.mul(chances, tf.sum(truths, 1, true)), truths),
    };
  },
  /** Ridge regression on the class indicators. Where features far outnumber rows, it lets every row have its say. */
  squared(logits: tf.Tensor, truths: tf.Tensor) {
    const offsets = tf.sub(logits, tf.step(truths));
    const errors = tf.mul(offsets, tf.sum(truths, 1, true));
    return { loss: tf.div(tf.sum(tf.mul(offsets, errors)), 2), errors };
  },
};

function slopes({ rows, width }: Matrix, fits: number, classCount: number, kind: Loss): Computation {
  const outputs = fits * classCount;
  return {
    inputs: [[rows, width], [rows * fits, classCount], [outputs, width], [outputs]],
    tiny: rows * width < 1e5,
    compute({ inputs: [x, truths, weights, intercepts] }) {
      const logits = tf.add(tf.matMul(x, weights, false, true), tf.mul(intercepts, interceptUnit(width)));
      const { loss, errors } = LOSSES[kind](tf.reshape(logits, truths.shape), truths);
      const byRow = tf.reshape(errors, logits.shape);
      return { outputs: [loss, tf.matMul(byRow, x, true, false), tf.mul(tf.sum(byRow, 0), interceptUnit(width))] };
    },
  };
}

/** One fit for each set of rows. They are solved as one problem, since reading the features is what costs. */
export async function fitClassifiers(
  features: Matrix,
  labels: Uint8Array,
  classCount: number,
  rowSets: Int32Array[],
  engine: Engine,
  kind: Loss = 'logistic',
): Promise<LinearClassifier[]> {
  const { rows, width } = features;
  const { centre, factor, standardised } = standardise(features);
  const outputs = rowSets.length * classCount;
  const truths = new Float32Array(rows * outputs);
  rowSets.forEach((set, fit) => {
    const weights = balancingWeights(labels, set, classCount);
    for (const row of set) truths[row * outputs + fit * classCount + labels[row]] = weights[labels[row]];
  });
  const firstIntercept = outputs * width;
  const penalty = penaltyFor(width);
  const program = await engine.compile(slopes(features, rowSets.length, classCount, kind));
  async function slopeAt(point: Float64Array) {
    const parts = [point.subarray(0, firstIntercept), point.subarray(firstIntercept)];
    const results = await program.run([standardised, truths, ...parts.map((part) => new Float32Array(part))]);
    let [[loss]] = results;
    const gradient = new Float64Array(point.length);
    gradient.set(results[2], firstIntercept);
    for (let i = 0; i < firstIntercept; i++) {
      loss += (penalty * point[i] * point[i]) / 2;
      gradient[i] = results[1][i] + penalty * point[i];
    }
    return { loss, gradient };
  }
  const start = new Float64Array(firstIntercept + outputs);
  const { point } = await minimise(start, slopeAt, MOST_STEPS).finally(() => program.dispose());
  return rowSets.map((_, fit) =>
    Array.from({ length: classCount }, (__, label) => {
      const output = fit * classCount + label;
      const weights = new Float64Array(width + 1).fill(point[firstIntercept + output] * interceptUnit(width));
      for (let i = 0; i < width; i++) {
        weights[i] = point[output * width + i] * factor[i];
        weights[width] -= weights[i] * centre[i];
      }
      return weights;
    }),
  );
}
