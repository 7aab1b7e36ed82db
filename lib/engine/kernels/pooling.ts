import { backend_util, type MaxPoolAttrs, type TensorInfo } from '@tensorflow/tfjs-core';
import { onnxType } from '../onnx-graph';
import type { Inputs, Kernels, Recorder } from '../recorder';
import {
  channelsFirst,
  channelsLast,
  seenByTaps,
  spreadBack,
  windowOf,
  withMargins,
  type Geometry,
  type Shape4D,
} from './windows';

const poolGeometry = (x: TensorInfo, { filterSize, strides, pad }: MaxPoolAttrs): Geometry =>
  backend_util.computePool2DInfo(x.shape as Shape4D, filterSize, strides, 1, pad);

function pool(opType: string) {
  return (recorder: Recorder, { x }: Inputs<'x'>, attributes: MaxPoolAttrs) => {
    const geometry = poolGeometry(x, attributes);
    const pooled = recorder.graph.op(opType, [channelsFirst(recorder, x)], windowOf(geometry));
    return channelsLast(recorder, pooled, geometry.outShape);
  };
}

/** Whether the windows lie side by side, with no overlap, gap or padding. */
function areTiles(geometry: Geometry): boolean {
  const { kernel_shape: sizes, strides, pads } = windowOf(geometry);
  return sizes.every((size, axis) => size === strides[axis]) && !pads.some(Boolean);
}

/** Outside ONNX Runtime's own layout, which only single pictures get, the largest of a few slices is faster. */
function maxPool(recorder: Recorder, inputs: Inputs<'x'>, attributes: MaxPoolAttrs): TensorInfo {
  const geometry = poolGeometry(inputs.x, attributes);
  if (geometry.batchSize === 1 || !areTiles(geometry)) return pool('MaxPool')(recorder, inputs, attributes);
  return recorder.result(recorder.graph.op('Max', seenByTaps(recorder, inputs.x, geometry)), geometry.outShape);
}

/** The first tap that holds a window's largest value takes all of its gradient. */
function maxPoolGradient(
  recorder: Recorder,
  { dy, input, output }: Inputs<'dy' | 'input' | 'output'>,
  attributes: MaxPoolAttrs,
): TensorInfo {
  const { graph } = recorder;
  const geometry = poolGeometry(input, attributes);
  if (!areTiles(geometry)) throw new Error('The gradient of max pooling can be traced only for windows side by side');
  const { batchSize, inHeight, inWidth, inChannels, outHeight, outWidth, filterHeight, filterWidth } = geometry;
  let left = recorder.value(dy);
  const shares = seenByTaps(recorder, input, geometry).map((seen, tap, { length }) => {
    if (tap === length - 1) return left;
    const wins = graph.op('Cast', [graph.op('Equal', [seen, recorder.value(output)])], { to: onnxType('float32') });
    const share = graph.op('Mul', [left, wins]);
    left = graph.op('Sub', [left, share]);
    return share;
  });
  const rows = Array.from({ length: filterHeight }, (_, row) => {
    const across = graph.op('Concat', shares.slice(row * filterWidth, (row + 1) * filterWidth), { axis: 3 });
    return graph.reshape(across, [batchSize, outHeight, -1]);
  });
  const [height, width] = [outHeight * filterHeight, outWidth * filterWidth];
  const covered = graph.reshape(graph.op('Concat', rows, { axis: 2 }), [batchSize, height, width, inChannels]);
  return recorder.result(withMargins(recorder, covered, [0, 0, inHeight - height, inWidth - width]), input.shape);
}

export const poolingKernels: Kernels = {
  MaxPool: maxPool,
  AvgPool: pool('AveragePool'),
  ResizeBilinear(recorder, { images }: Inputs<'images'>, attributes: { size: number[]; halfPixelCenters: boolean }) {
    if (!attributes.halfPixelCenters) throw new Error('Only resizing with halfPixelCenters can be traced');
    const { graph } = recorder;
    const [count, , , channels] = images.shape;
    const sizes = graph.integers([count, channels, ...attributes.size]);
    const resized = graph.op('Resize', [channelsFirst(recorder, images), '', '', sizes], { mode: 'linear' });
    return channelsLast(recorder, resized, [count, ...attributes.size, channels]);
  },
  MaxPoolGrad: maxPoolGradient,
  AvgPoolGrad(recorder, { dy, input }: Inputs<'dy' | 'input'>, attributes: MaxPoolAttrs) {
    const geometry = poolGeometry(input, attributes);
    const { inChannels, filterHeight, filterWidth } = geometry;
    if (windowOf(geometry).pads.some(Boolean))
      throw new Error('The gradient of padded average pooling cannot be traced');
    const taps = filterHeight * filterWidth;
    const shares = new Float32Array(inChannels * taps).fill(1 / taps);
    const filter = recorder.graph.constant(shares, [inChannels, 1, filterHeight, filterWidth], 'float32');
    return spreadBack(recorder, dy, filter, geometry, inChannels);
  },
};
