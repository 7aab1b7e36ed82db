// What convolution and pooling share.
// TensorFlow.js keeps channels last and ONNX keeps them first. ONNX Runtime cancels the transposes between layers.
import type { backend_util, TensorInfo } from '@tensorflow/tfjs-core';
import type { Recorder } from '../recorder';

export type Geometry = backend_util.Conv2DInfo;
export type Shape4D = [number, number, number, number];

export const channelsFirst = (recorder: Recorder, x: TensorInfo) =>
  recorder.graph.transpose(recorder.value(x), [0, 3, 1, 2]);
export const channelsLast = (recorder: Recorder, value: string, shape: number[]) =>
  recorder.result(recorder.graph.transpose(value, [0, 2, 3, 1]), shape);

export function windowOf({ filterHeight, filterWidth, strideHeight, strideWidth, padInfo }: Geometry) {
  return {
    kernel_shape: [filterHeight, filterWidth],
    strides: [strideHeight, strideWidth],
    pads: [padInfo.top, padInfo.left, padInfo.bottom, padInfo.right],
  };
}

/** Spreads each output's gradient back over its window. The far edge may lie beyond the last window. */
export function spreadBack(
  recorder: Recorder,
  dy: TensorInfo,
  filter: string,
  geometry: Geometry,
  group = 1,
): TensorInfo {
  const window = windowOf(geometry);
  const unreached = [0, 1].map((axis) => {
    const padded = geometry.inShape[axis + 1] + window.pads[axis] + window.pads[axis + 2];
    return padded - (geometry.outShape[axis + 1] - 1) * window.strides[axis] - window.kernel_shape[axis];
  });
  const attributes = { ...window, group, output_padding: unreached };
  const spread = recorder.graph.op('ConvTranspose', [channelsFirst(recorder, dy), filter], attributes);
  return channelsLast(recorder, spread, geometry.inShape);
}

/** Adds rows and columns of zeros, or cuts them off where a margin is negative. */
export const withMargins = ({ graph }: Recorder, pictures: string, [top, left, bottom, right]: number[]): string =>
  graph.op('Pad', [pictures, graph.integers([0, top, left, 0, 0, bottom, right, 0])]);

/** Where each tap of the filter lies, as its row and column. */
export const tapsOf = ({ filterHeight, filterWidth }: Geometry) =>
  Array.from({ length: filterHeight * filterWidth }, (_, tap) => [Math.floor(tap / filterWidth), tap % filterWidth]);

/** For each tap, the values that it meets, in the shape of the output. */
export function seenByTaps(recorder: Recorder, x: TensorInfo, geometry: Geometry): string[] {
  const { graph } = recorder;
  const { strides, pads } = windowOf(geometry);
  const padded = withMargins(recorder, recorder.value(x), pads);
  return tapsOf(geometry).map((starts) => {
    const ends = starts.map((start, axis) => start + (geometry.outShape[axis + 1] - 1) * strides[axis] + 1);
    return graph.op('Slice', [padded, ...[starts, ends, [1, 2], strides].map((list) => graph.integers(list))]);
  });
}
