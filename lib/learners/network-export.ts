import * as tf from '@tensorflow/tfjs-core';
import { trace } from '../engine/trace';
import { range } from '../statistics';
import type { SigmoidNetwork } from './sigmoid-network';

/** A value is multiplied by `factor`, and then `offset` is added. */
export interface Affine {
  factor: number;
  offset: number;
}

/** An ONNX model for one row, which takes the inputs and gives each network's output, both in their own units. */
export function sigmoidNetworksToOnnx(inputs: Affine[], outputs: (Affine & { network: SigmoidNetwork })[]): Uint8Array {
  const width = inputs.length;
  const apply = (values: tf.Tensor, maps: Affine[]) =>
    tf.add(
      tf.mul(values, tf.tensor1d(maps.map(({ factor }) => factor))),
      tf.tensor1d(maps.map(({ offset }) => offset)),
    );
  function answer(scaled: tf.Tensor, { hidden, squashed, weights }: SigmoidNetwork): tf.Tensor {
    const ofUnits = (place: number) => Array.from(range(hidden), (unit) => weights[unit * (width + 2) + place]);
    const units = tf.sigmoid(
      tf.add(tf.matMul(scaled, tf.tensor2d(Array.from(range(width), ofUnits))), tf.tensor1d(ofUnits(width))),
    );
    const output = tf.add(tf.matMul(units, tf.tensor2d(ofUnits(width + 1), [hidden, 1])), weights[weights.length - 1]);
    return squashed ? tf.sigmoid(output) : output;
  }
  return trace({
    inputs: [[1, width]],
    compute(tensors) {
      const scaled = apply(tensors.inputs[0], inputs);
      return {
        outputs: [
          apply(
            tf.concat(
              outputs.map(({ network }) => answer(scaled, network)),
              1,
            ),
            outputs,
          ),
        ],
      };
    },
  }).onnx;
}
