import { backend_util, type Conv2DAttrs, type TensorInfo } from '@tensorflow/tfjs-core';
import type { Inputs, Kernels, Recorder } from '../recorder';
import { activate } from './elementwise';
import {
  channelsFirst,
  channelsLast,
  seenByTaps,
  spreadBack,
  tapsOf,
  windowOf,
  withMargins,
  type Geometry,
  type Shape4D,
} from './windows';

const onnxFilter = (recorder: Recorder, x: TensorInfo) => recorder.graph.transpose(recorder.value(x), [3, 2, 0, 1]);

function convGeometry(inputShape: number[], filterShape: number[], attributes: Conv2DAttrs): Geometry {
  const { strides, dilations, pad, dataFormat } = attributes;
  if (dataFormat === 'NCHW' || [dilations ?? 1].flat().some((dilation) => dilation !== 1)) {
    throw new Error('Only channels-last convolutions without dilation can be traced');
  }
  return backend_util.computeConv2DInfo(inputShape as Shape4D, filterShape as Shape4D, strides, 1, pad);
}

const placesOf = ({ batchSize, outHeight, outWidth }: Geometry) => batchSize * outHeight * outWidth;

/** A row for each place of the output, with all that the filter sees there. A convolution is then one product. */
function patches(recorder: Recorder, x: TensorInfo, geometry: Geometry): string {
  const { graph } = recorder;
  const seen = seenByTaps(recorder, x, geometry);
  return graph.reshape(graph.op('Concat', seen, { axis: 3 }), [placesOf(geometry), seen.length * geometry.inChannels]);
}

const filterRows = (recorder: Recorder, filter: TensorInfo) =>
  recorder.value(filter, [filter.shape[0] * filter.shape[1] * filter.shape[2], filter.shape[3]]);

function inputGradient(
  recorder: Recorder,
  { dy, filter }: Inputs<'dy' | 'filter'>,
  attributes: Conv2DAttrs & { inputShape: number[] },
): TensorInfo {
  const { graph } = recorder;
  const geometry = convGeometry(attributes.inputShape, filter.shape, attributes);
  const { batchSize, outHeight, outWidth, inHeight, inWidth, inChannels, outChannels, padInfo } = geometry;
  if (windowOf(geometry).strides.some((stride) => stride > 1))
    return spreadBack(recorder, dy, onnxFilter(recorder, filter), geometry);
  const taps = tapsOf(geometry);
  const errors = recorder.value(dy, [placesOf(geometry), outChannels]);
  const parts = graph.opWithOutputs(taps.length, 'Split', [filterRows(recorder, filter)]).map((weights, tap) => {
    const part = graph.reshape(graph.op('Gemm', [errors, weights], { transB: 1 }), [
      batchSize,
      outHeight,
      outWidth,
      inChannels,
    ]);
    const [top, left] = [taps[tap][0] - padInfo.top, taps[tap][1] - padInfo.left];
    return withMargins(recorder, part, [top, left, inHeight - outHeight - top, inWidth - outWidth - left]);
  });
  return recorder.result(
    parts.reduce((a, b) => graph.op('Add', [a, b])),
    geometry.inShape,
  );
}

function convolve(
  recorder: Recorder,
  { x, filter, bias }: Inputs<'x' | 'filter'> & { bias?: TensorInfo },
  attributes: Conv2DAttrs & { activation?: string },
): TensorInfo {
  const geometry = convGeometry(x.shape, filter.shape, attributes);
  // Batches come only in training, where Conv would have to transpose the changing filters at every step.
  if (geometry.batchSize > 1) {
    const factors = [
      patches(recorder, x, geometry),
      filterRows(recorder, filter),
      ...(bias ? [recorder.value(bias)] : []),
    ];
    const rows = activate(recorder.graph, recorder.graph.op('Gemm', factors), attributes.activation);
    return recorder.view(recorder.result(rows, [placesOf(geometry), geometry.outChannels]), geometry.outShape);
  }
  const inputs = [channelsFirst(recorder, x), onnxFilter(recorder, filter), ...(bias ? [recorder.value(bias)] : [])];
  const sums = recorder.graph.op('Conv', inputs, windowOf(geometry));
  return channelsLast(recorder, activate(recorder.graph, sums, attributes.activation), geometry.outShape);
}

function filterGradient(
  recorder: Recorder,
  { x, dy }: Inputs<'x' | 'dy'>,
  attributes: Conv2DAttrs & { filterShape: number[] },
): TensorInfo {
  const { graph } = recorder;
  const geometry = convGeometry(x.shape, attributes.filterShape, attributes);
  const errors = recorder.value(dy, [placesOf(geometry), geometry.outChannels]);
  const product = graph.op('Gemm', [patches(recorder, x, geometry), errors], { transA: 1 });
  const gradient = recorder.result(product, [tapsOf(geometry).length * geometry.inChannels, geometry.outChannels]);
  return recorder.view(gradient, attributes.filterShape);
}

export const convolutionKernels: Kernels = {
  Conv2D: convolve,
  FusedConv2D: convolve,
  Conv2DBackpropFilter: filterGradient,
  Conv2DBackpropInput: inputGradient,
};
