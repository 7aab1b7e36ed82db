import { backend_util, util, type TensorInfo } from '@tensorflow/tfjs-core';
import type { Inputs, Kernels, Recorder } from '../recorder';
import { activate } from './elementwise';

/** A product with a row of ones, which is many times faster than ReduceSum down the rows. */
function columnSums(recorder: Recorder, x: TensorInfo, rows: number, columns: number): TensorInfo {
  const ones = recorder.graph.constant(new Float32Array(rows).fill(1), [1, rows], 'float32');
  return recorder.result(recorder.graph.op('Gemm', [ones, recorder.value(x, [rows, columns])]), [1, columns]);
}

function reduction(opType: 'ReduceSum' | 'ReduceMean' | 'ReduceMax') {
  return (recorder: Recorder, { x }: Inputs<'x'>, { axis, keepDims }: { axis: number[]; keepDims: boolean }) => {
    const { graph } = recorder;
    const axes = util.parseAxisParam(axis, x.shape);
    const keptShape = x.shape.map((size, at) => (axes.includes(at) ? 1 : size));
    const shape = keepDims ? keptShape : backend_util.computeOutAndReduceShapes(x.shape, axes)[0];
    const columns = util.sizeFromShape(shape);
    const rows = util.sizeFromShape(x.shape) / columns;
    if (rows === 1) return recorder.view(x, shape);
    const areLeading = keptShape.slice(0, Math.max(...axes)).every((size) => size === 1);
    if (opType === 'ReduceSum' && areLeading && columns > 1 && x.dtype === 'float32')
      return recorder.view(columnSums(recorder, x, rows, columns), shape);
    const reduced =
      opType === 'ReduceSum'
        ? graph.op(opType, [recorder.value(x), graph.integers(axes)])
        : graph.op(opType, [recorder.value(x)], { axes });
    return recorder.view(recorder.result(reduced, keptShape, x.dtype), shape);
  };
}

function matMul(
  recorder: Recorder,
  { a, b, bias }: Inputs<'a' | 'b'> & { bias?: TensorInfo },
  { transposeA, transposeB, activation }: { transposeA: boolean; transposeB: boolean; activation?: string },
): TensorInfo {
  const [aShape, bShape] = [a, b].map(({ shape }) => {
    if (util.sizeFromShape(shape.slice(0, -2)) !== 1) throw new Error('A stack of matrix products cannot be traced');
    return shape.slice(-2);
  });
  const shape = [aShape[transposeA ? 1 : 0], bShape[transposeB ? 0 : 1]];
  const factors = [recorder.value(a, aShape), recorder.value(b, bShape), ...(bias ? [recorder.value(bias)] : [])];
  const product = recorder.graph.op('Gemm', factors, { transA: Number(transposeA), transB: Number(transposeB) });
  const stack = backend_util.assertAndGetBroadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2));
  return recorder.view(recorder.result(activate(recorder.graph, product, activation), shape), [...stack, ...shape]);
}

export const algebraKernels: Kernels = {
  BatchMatMul: matMul,
  _FusedMatMul: matMul,
  Sum: reduction('ReduceSum'),
  Mean: reduction('ReduceMean'),
  Max: (
    recorder,
    inputs: Inputs<'x'>,
    { reductionIndices, keepDims }: { reductionIndices: number[]; keepDims: boolean },
  ) => reduction('ReduceMax')(recorder, inputs, { axis: reductionIndices, keepDims }),
  Softmax: (recorder, { logits }: Inputs<'logits'>, { dim }: { dim: number }) =>
    recorder.result(recorder.graph.op('Softmax', [recorder.value(logits)], { axis: dim }), logits.shape),
};
