import { backend_util, util, type TensorInfo } from '@tensorflow/tfjs-core';
import type { Inputs, Kernels, Recorder } from '../recorder';
import { activate } from './elementwise';

function reduction(opType: 'ReduceSum' | 'ReduceMean' | 'ReduceMax') {
  return (recorder: Recorder, { x }: Inputs<'x'>, { axis, keepDims }: { axis: number[]; keepDims: boolean }) => {
    const { graph } = recorder;
    const axes = util.parseAxisParam(axis, x.shape);
    // ONNX reads an empty list as every axis.
    if (axes.length === 0) return recorder.view(x, x.shape);
    const reduced =
      opType === 'ReduceSum'
        ? graph.op(opType, [recorder.value(x), graph.integers(axes)])
        : graph.op(opType, [recorder.value(x)], { axes });
    const keptShape = x.shape.map((size, at) => (axes.includes(at) ? 1 : size));
    const kept = recorder.result(reduced, keptShape, x.dtype);
    return keepDims ? kept : recorder.view(kept, backend_util.computeOutAndReduceShapes(x.shape, axes)[0]);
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
