import { backend_util, slice_util, util, type DataType, type TensorInfo } from '@tensorflow/tfjs-core';
import type { Inputs, Kernels, Recorder } from '../recorder';

function filled(recorder: Recorder, value: number, shape: number[], dtype: DataType = 'float32'): TensorInfo {
  const { graph } = recorder;
  return recorder.result(graph.op('Expand', [graph.scalar(value, dtype), graph.integers(shape)]), shape, dtype);
}

function concat(recorder: Recorder, parts: TensorInfo[], axis: number): TensorInfo {
  const [at] = util.parseAxisParam(axis, parts[0].shape);
  const values = parts.map((part) => recorder.value(part));
  const shapes = parts.map((part) => part.shape);
  const joined = recorder.graph.op('Concat', values, { axis: at });
  return recorder.result(joined, backend_util.computeOutShape(shapes, at), parts[0].dtype);
}

function split(recorder: Recorder, x: TensorInfo, sizes: number[], axis: number): TensorInfo[] {
  const { graph } = recorder;
  return graph
    .opWithOutputs(sizes.length, 'Split', [recorder.value(x), graph.integers(sizes)], { axis })
    .map((name, i) => recorder.result(name, x.shape.with(axis, sizes[i]), x.dtype));
}

function expandDims(recorder: Recorder, x: TensorInfo, axis: number): TensorInfo {
  return recorder.view(x, x.shape.toSpliced(axis < 0 ? x.shape.length + axis + 1 : axis, 0, 1));
}

function pad(recorder: Recorder, x: TensorInfo, paddings: number[][], mode: string, value = 0): TensorInfo {
  const { graph } = recorder;
  const pads = graph.integers([0, 1].flatMap((side) => paddings.map((pair) => pair[side])));
  const shape = paddings.map(([before, after], axis) => before + x.shape[axis] + after);
  const padded = graph.op('Pad', [recorder.value(x), pads, graph.scalar(value, x.dtype)], { mode });
  return recorder.result(padded, shape, x.dtype);
}

export const shapeKernels: Kernels = {
  Identity: (recorder, { x }: Inputs<'x'>) => recorder.view(x, x.shape),
  Reshape: (recorder, { x }: Inputs<'x'>, { shape }: { shape: number[] }) =>
    recorder.view(x, util.inferFromImplicitShape(shape, util.sizeFromShape(x.shape))),
  ExpandDims: (recorder, { input }: Inputs<'input'>, { dim }: { dim: number }) => expandDims(recorder, input, dim),
  Fill: (recorder, _, { shape, value, dtype }: { shape: number[]; value: number; dtype?: DataType }) =>
    filled(recorder, value, shape, dtype),
  ZerosLike: (recorder, { x }: Inputs<'x'>) => filled(recorder, 0, x.shape, x.dtype),
  OnesLike: (recorder, { x }: Inputs<'x'>) => filled(recorder, 1, x.shape, x.dtype),
  Concat: (recorder, parts: TensorInfo[], { axis }: { axis: number }) => concat(recorder, Object.values(parts), axis),
  Pack(recorder, parts: TensorInfo[], { axis }: { axis: number }) {
    const slices = Object.values(parts).map((part) => expandDims(recorder, part, axis));
    return concat(recorder, slices, axis);
  },
  SplitV(recorder, { x }: Inputs<'x'>, attributes: { numOrSizeSplits: number | number[]; axis: number }) {
    const [axis] = util.parseAxisParam(attributes.axis, x.shape);
    return split(recorder, x, backend_util.prepareSplitSize(x, attributes.numOrSizeSplits, axis), axis);
  },
  Unpack(recorder, { value }: Inputs<'value'>, attributes: { axis: number }) {
    const [axis] = util.parseAxisParam(attributes.axis, value.shape);
    const ones = Array.from({ length: value.shape[axis] }, () => 1);
    return split(recorder, value, ones, axis).map((part) => recorder.view(part, value.shape.toSpliced(axis, 1)));
  },
  Slice(recorder, { x }: Inputs<'x'>, { begin, size }: Record<'begin' | 'size', number | number[]>) {
    const { graph } = recorder;
    const [starts, shape] = slice_util.parseSliceParams(x, begin, size);
    const ends = starts.map((start, axis) => start + shape[axis]);
    const part = graph.op('Slice', [recorder.value(x), graph.integers(starts), graph.integers(ends)]);
    return recorder.result(part, shape, x.dtype);
  },
  GatherV2(recorder, { x, indices }: Inputs<'x' | 'indices'>, { axis }: { axis: number }) {
    const picked = recorder.graph.op('Gather', [recorder.value(x), recorder.value(indices)], { axis });
    return recorder.result(picked, x.shape.toSpliced(axis, 1, ...indices.shape), x.dtype);
  },
  UnsortedSegmentSum(
    recorder,
    { x, segmentIds }: Inputs<'x' | 'segmentIds'>,
    { numSegments }: { numSegments: number },
  ) {
    const { graph } = recorder;
    const shape = x.shape.with(0, numSegments);
    const ids = recorder.value(
      segmentIds,
      x.shape.map((size, axis) => (axis === 0 ? size : 1)),
    );
    const places = graph.op('Expand', [ids, graph.integers(x.shape)]);
    const parts = [recorder.value(filled(recorder, 0, shape)), places, recorder.value(x)];
    return recorder.result(graph.op('ScatterElements', parts, { reduction: 'add' }), shape);
  },
  PadV2: (recorder, { x }: Inputs<'x'>, { paddings, constantValue }: { paddings: number[][]; constantValue: number }) =>
    pad(recorder, x, paddings, 'constant', constantValue),
  MirrorPad(recorder, { x }: Inputs<'x'>, { paddings, mode }: { paddings: number[][]; mode: string }) {
    if (mode !== 'reflect') throw new Error(`Padding in mode ${mode} cannot be traced`);
    return pad(recorder, x, paddings, mode);
  },
  Tile(recorder, { x }: Inputs<'x'>, { reps }: { reps: number[] }) {
    const shape = x.shape.map((size, axis) => size * reps[axis]);
    const tiled = recorder.graph.op('Tile', [recorder.value(x), recorder.graph.integers(reps)]);
    return recorder.result(tiled, shape, x.dtype);
  },
  Transpose(recorder, { x }: Inputs<'x'>, { perm }: { perm: number[] }) {
    const shape = perm.map((axis) => x.shape[axis]);
    return recorder.result(recorder.graph.transpose(recorder.value(x), perm), shape, x.dtype);
  },
};
