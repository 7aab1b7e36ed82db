// The network as an ONNX file that takes raw values. With history, it also does what `FeatureLayout` does in a run.
import * as tf from '@tensorflow/tfjs-core';
import { averaging, type DenseEnsemble } from '../../learners/dense-network';
import { ensembleToOnnx } from '../../learners/network';
import type { OnnxExport } from '../task';
import { FeatureLayout, type History } from './feature-layout';
import type { CompensateState } from './state';

/** In lag times. Over less, single precision would lose 1 − exp(−x), so its series is taken. */
const BRIEF = 0.01;

const vector = (values: ArrayLike<number>) => tf.tensor1d(Float32Array.from(values));

/** The share of the way that a lag catches up, over the time elapsed. */
function pace(elapsed: tf.Tensor): tf.Tensor {
  const long = tf.maximum(elapsed, BRIEF);
  const series = tf.add(tf.sub(1, tf.div(elapsed, 2)), tf.div(tf.square(elapsed), 6));
  return tf.where(tf.less(elapsed, BRIEF), series, tf.div(tf.sub(1, tf.exp(tf.neg(long))), long));
}

/** The memory's rows say whether the run has begun, and hold its first values, its last ones, and each lag. */
function remember({ lagTimes, rises }: History, values: tf.Tensor, interval: tf.Tensor, memory: tf.Tensor) {
  const [begun, ...kept] = tf.split(memory, memory.shape[0]);
  const [start, previous, ...before] = kept.map((row) => tf.add(tf.mul(begun, row), tf.mul(tf.sub(1, begun), values)));
  const lags = before.map((lag, k) => {
    const elapsed = tf.div(interval, lagTimes[k]);
    const caughtUp = pace(elapsed);
    const behind = tf.mul(tf.sub(lag, previous), tf.sub(1, tf.mul(caughtUp, elapsed)));
    return tf.add(tf.sub(values, tf.mul(tf.sub(values, previous), caughtUp)), behind);
  });
  return {
    features: rises ? [values, ...lags].map((each) => tf.sub(each, start)) : lags,
    next: tf.concat([tf.onesLike(values), start, values, ...lags]),
  };
}

export function compensationToOnnx(state: CompensateState, network: DenseEnsemble): OnnxExport {
  const { inputs, history, scaling, targets } = state;
  const { names } = new FeatureLayout(inputs, undefined);
  const count = inputs.numbers.length;
  const remembers = history && scaling.centre.length > names.length;
  const standardised = averaging(network, 1);
  const bytes = ensembleToOnnx({
    ...standardised,
    inputs: [[1, names.length], ...(remembers ? [[1], [3 + history.lagTimes.length, count]] : [])],
    compute([raw, interval, memory], answer) {
      const past = remembers ? remember(history, tf.slice(raw, 0, [1, count]), interval, memory) : undefined;
      const features = tf.div(
        tf.sub(tf.concat([raw, ...(past?.features ?? [])], 1), vector(scaling.centre)),
        vector(scaling.scale),
      );
      const [outputs] = standardised.compute([tf.gather(features, network.layout.columns, 1)], answer);
      const spreads = vector(targets.map(({ spread }) => spread));
      return [tf.add(tf.mul(outputs, spreads), vector(targets.map(({ mean }) => mean))), ...(past ? [past.next] : [])];
    },
  });
  return { bytes, inputs: names, outputs: targets.map(({ name }) => name) };
}
