// TensorFlow.js keeps channels last and ONNX keeps them first. ONNX Runtime cancels the transposes between layers.
import { backend_util, type Conv2DAttrs, type MaxPoolAttrs, type TensorInfo } from '@tensorflow/tfjs-core';
import type { Inputs, Kernels, Recorder } from '../recorder';
import { activate } from './elementwise';

type Geometry = backend_util.Conv2DInfo;
type Shape4D = [number, number, number, number];

const channelsFirst = (recorder: Recorder, x: TensorInfo) => recorder.graph.transpose(recorder.value(x), [0, 3, 1, 2]);
const onnxFilter = (recorder: Recorder, x: TensorInfo) => recorder.graph.transpose(recorder.value(x), [3, 2, 0, 1]);
const channelsLast = (recorder: Recorder, value: string, shape: number[]) =>
  recorder.result(recorder.graph.transpose(value, [0, 2, 3, 1]), shape);

function convGeometry(inputShape: number[], filterShape: number[], attributes: Conv2DAttrs): Geometry {
  const { strides, dilations, pad, dataFormat } = attributes;
  if (dataFormat === 'NCHW' || [dilations ?? 1].flat().some((dilation) => dilation !== 1)) {
    throw new Error('Only channels-last convolutions without dilation can be traced');
  }
  return backend_util.computeConv2DInfo(inputShape as Shape4D, filterShape as Shape4D, strides, 1, pad);
}

const poolGeometry = (x: TensorInfo, { filterSize, strides, pad }: MaxPoolAttrs): Geometry =>
  backend_util.computePool2DInfo(x.shape as Shape4D, filterSize, strides, 1, pad);

function windowOf({ filterHeight, filterWidth, strideHeight, strideWidth, padInfo }: Geometry) {
  return {
    kernel_shape: [filterHeight, filterWidth],
    strides: [strideHeight, strideWidth],
    pads: [padInfo.top, padInfo.left, padInfo.bottom, padInfo.right],
  };
}

/** Spreads each output's gradient back over its window. The far edge may lie beyond the last window. */
function spreadBack(recorder: Recorder, dy: TensorInfo, filter: string, geometry: Geometry, group = 1): TensorInfo {
  const window = windowOf(geometry);
  const unreached = [0, 1].map((axis) => {
    const padded = geometry.inShape[axis + 1] + window.pads[axis] + window.pads[axis + 2];
    return padded - (geometry.outShape[axis + 1] - 1) * window.strides[axis] - window.kernel_shape[axis];
  });
  const attributes = { ...window, group, output_padding: unreached };
  const spread = recorder.graph.op('ConvTranspose', [channelsFirst(recorder, dy), filter], attributes);
  return channelsLast(recorder, spread, geometry.inShape);
}

function convolve(
  recorder: Recorder,
  { x, filter, bias }: Inputs<'x' | 'filter'> & { bias?: TensorInfo },
  attributes: Conv2DAttrs & { activation?: string },
): TensorInfo {
  const geometry = convGeometry(x.shape, filter.shape, attributes);
  const inputs = [channelsFirst(recorder, x), onnxFilter(recorder, filter), ...(bias ? [recorder.value(bias)] : [])];
  const sums = recorder.graph.op('Conv', inputs, windowOf(geometry));
  return channelsLast(recorder, activate(recorder.graph, sums, attributes.activation), geometry.outShape);
}

/** One Slice and Gemm for each tap of the filter, which is faster than a convolution over the batch. */
function filterGradient(
  recorder: Recorder,
  { x, dy }: Inputs<'x' | 'dy'>,
  attributes: Conv2DAttrs & { filterShape: number[] },
): TensorInfo {
  const { graph } = recorder;
  const geometry = convGeometry(x.shape, attributes.filterShape, attributes);
  const { batchSize, outHeight, outWidth, inChannels, outChannels, filterHeight, filterWidth } = geometry;
  const { strides, pads } = windowOf(geometry);
  const padded = graph.op('Pad', [recorder.value(x), graph.integers([0, pads[0], pads[1], 0, 0, pads[2], pads[3], 0])]);
  const places = batchSize * outHeight * outWidth;
  const errors = recorder.value(dy, [places, outChannels]);
  const taps = Array.from({ length: filterHeight * filterWidth }, (_, tap) => {
    const starts = [Math.floor(tap / filterWidth), tap % filterWidth];
    const ends = [outHeight, outWidth].map((size, axis) => starts[axis] + (size - 1) * strides[axis] + 1);
    const seen = graph.op('Slice', [padded, ...[starts, ends, [1, 2], strides].map((list) => graph.integers(list))]);
    return graph.op('Gemm', [graph.reshape(seen, [places, inChannels]), errors], { transA: 1 });
  });
  const gradient = recorder.result(graph.op('Concat', taps, { axis: 0 }), [taps.length * inChannels, outChannels]);
  return recorder.view(gradient, attributes.filterShape);
}

function pool(opType: string) {
  return (recorder: Recorder, { x }: Inputs<'x'>, attributes: MaxPoolAttrs) => {
    const geometry = poolGeometry(x, attributes);
    const pooled = recorder.graph.op(opType, [channelsFirst(recorder, x)], windowOf(geometry));
    return channelsLast(recorder, pooled, geometry.outShape);
  };
}

export const convolutionKernels: Kernels = {
  Conv2D: convolve,
  FusedConv2D: convolve,
  Conv2DBackpropFilter: filterGradient,
  Conv2DBackpropInput(
    recorder,
    { dy, filter }: Inputs<'dy' | 'filter'>,
    attrs: Conv2DAttrs & { inputShape: number[] },
  ) {
    return spreadBack(recorder, dy, onnxFilter(recorder, filter), convGeometry(attrs.inputShape, filter.shape, attrs));
  },
  MaxPool: pool('MaxPool'),
  AvgPool: pool('AveragePool'),
  ResizeBilinear(recorder, { images }: Inputs<'images'>, attributes: { size: number[]; halfPixelCenters: boolean }) {
    if (!attributes.halfPixelCenters) throw new Error('Only resizing with halfPixelCenters can be traced');
    const { graph } = recorder;
    const [count, , , channels] = images.shape;
    const sizes = graph.integers([count, channels, ...attributes.size]);
    const resized = graph.op('Resize', [channelsFirst(recorder, images), '', '', sizes], { mode: 'linear' });
    return channelsLast(recorder, resized, [count, ...attributes.size, channels]);
  },
  MaxPoolGrad(recorder, { dy, input }: Inputs<'dy' | 'input'>, attributes: MaxPoolAttrs) {
    const { graph } = recorder;
    const geometry = poolGeometry(input, attributes);
    const window = windowOf(geometry);
    if (window.kernel_shape.some((size, axis) => size > window.strides[axis])) {
      throw new Error('The gradient of overlapping max pooling cannot be traced');
    }
    const [, winners] = graph.opWithOutputs(2, 'MaxPool', [channelsFirst(recorder, input)], window);
    const shape = graph.integers([geometry.batchSize, geometry.inChannels, geometry.inHeight, geometry.inWidth]);
    return channelsLast(
      recorder,
      graph.op('MaxUnpool', [channelsFirst(recorder, dy), winners, shape], window),
      input.shape,
    );
  },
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
