// The paper's network as one ONNX graph, from a part's texts and the last operations to the chances of the next.
import * as tf from '@tensorflow/tfjs-core';
import { trace } from '../../engine/trace';
import { RouteNetwork, WINDOW } from './network';
import type { PlanState } from './state';

/** A text is its code points, and then zeros up to this length. */
const LENGTH = 256;

function pairsOf(text: tf.Tensor, alphabet: string[]): tf.Tensor[] {
  const matches = tf.equal(
    tf.reshape(text, [-1, 1]),
    tf.tensor1d([-1, ...alphabet.map((each) => each.codePointAt(0) ?? 0)]),
  );
  const codes = tf.sum(tf.mul(tf.cast(matches, 'float32'), tf.tensor1d([0, ...alphabet.map((_, i) => i + 1)])), 1);
  const pairs = tf.stack([tf.pad(codes, [[1, 0]]), tf.pad(codes, [[0, 1]])], 1);
  const counts = tf.pad(tf.step(text), [[1, 0]], 1);
  return [tf.reshape(pairs, [-1]), tf.reshape(tf.div(counts, tf.sum(counts)), [1, -1])];
}

export function routeNetworkToOnnx({ attributes, operations, layout, weights }: PlanState) {
  const { onnx } = trace({
    inputs: [...layout.texts.map(() => [LENGTH]), [WINDOW]],
    constants: weights,
    compute({ inputs, constants }) {
      const network = new RouteNetwork(layout, constants);
      const part = network.describe(layout.texts.flatMap(({ alphabet }, i) => pairsOf(inputs[i], alphabet)));
      const window = tf.reshape(inputs[inputs.length - 1], [WINDOW, 1]);
      return { outputs: [tf.softmax(network.logitsAfter(window, part, tf.zeros([1, layout.classes])))] };
    },
  });
  return {
    bytes: onnx,
    inputs: [...attributes.map(({ name }) => name), 'last operations'],
    outputs: ['end', ...operations],
  };
}
