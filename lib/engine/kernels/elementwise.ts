import { backend_util, upcastType, type DataType, type TensorInfo } from '@tensorflow/tfjs-core';
import { onnxType, type OnnxGraph } from '../onnx-graph';
import type { Inputs, Kernels, Recorder } from '../recorder';

const broadcast = backend_util.assertAndGetBroadcastShape;

function unary<Attributes>(record: (graph: OnnxGraph, x: string, attributes: Attributes) => string) {
  return (recorder: Recorder, { x }: Inputs<'x'>, attributes: Attributes) =>
    recorder.result(record(recorder.graph, recorder.value(x), attributes), x.shape, x.dtype);
}

const direct = (opType: string) => unary((graph, x) => graph.op(opType, [x]));

function binary(opType: string, dtype?: DataType) {
  return (recorder: Recorder, { a, b }: Inputs<'a' | 'b'>) =>
    recorder.result(
      recorder.graph.op(opType, [recorder.value(a), recorder.value(b)]),
      broadcast(a.shape, b.shape),
      dtype ?? upcastType(a.dtype, b.dtype),
    );
}

const isPositive = (graph: OnnxGraph, x: string) =>
  graph.op('Cast', [graph.op('Greater', [x, graph.scalar(0)])], { to: onnxType('float32') });

const ACTIVATIONS: Record<string, string> = { linear: 'Identity', relu: 'Relu', elu: 'Elu', sigmoid: 'Sigmoid' };

/** The activation of a fused kernel. */
export function activate(graph: OnnxGraph, value: string, activation = 'linear'): string {
  if (!ACTIVATIONS[activation]) throw new Error(`The activation ${activation} cannot be traced`);
  return graph.op(ACTIVATIONS[activation], [value]);
}

export const elementwiseKernels: Kernels = {
  ...Object.fromEntries(
    ['Abs', 'Elu', 'Exp', 'Log', 'Neg', 'Relu', 'Sigmoid', 'Softplus', 'Sqrt', 'Tanh'].map((name) => [
      name,
      direct(name),
    ]),
  ),
  ...Object.fromEntries(['Equal', 'Greater', 'Less'].map((name) => [name, binary(name, 'bool')])),
  GreaterEqual: binary('GreaterOrEqual', 'bool'),
  LessEqual: binary('LessOrEqual', 'bool'),
  LogicalAnd: binary('And', 'bool'),
  Add: binary('Add'),
  Sub: binary('Sub'),
  Multiply: binary('Mul'),
  RealDiv: binary('Div'),
  Maximum: binary('Max'),
  Minimum: binary('Min'),
  Square: unary((graph, x) => graph.op('Mul', [x, x])),
  Step: unary((graph, x, { alpha }: { alpha: number }) => {
    const step = isPositive(graph, x);
    return alpha === 0
      ? step
      : graph.op('Add', [graph.op('Mul', [step, graph.scalar(1 - alpha)]), graph.scalar(alpha)]);
  }),
  ClipByValue: unary((graph, x, limits: Record<'clipValueMin' | 'clipValueMax', number>) =>
    graph.op('Clip', [x, graph.scalar(limits.clipValueMin), graph.scalar(limits.clipValueMax)]),
  ),
  EluGrad(recorder, { dy, y }: Inputs<'dy' | 'y'>) {
    const { graph } = recorder;
    const slope = graph.op('Min', [graph.op('Add', [recorder.value(y), graph.scalar(1)]), graph.scalar(1)]);
    return recorder.result(graph.op('Mul', [recorder.value(dy), slope]), dy.shape);
  },
  Cast: (recorder, { x }: Inputs<'x'>, { dtype }: { dtype: DataType }) =>
    dtype === x.dtype
      ? recorder.view(x, x.shape)
      : recorder.result(recorder.graph.op('Cast', [recorder.value(x)], { to: onnxType(dtype) }), x.shape, dtype),
  Select(recorder, { condition, t, e }: Inputs<'condition' | 't' | 'e'>) {
    const values = [condition, t, e].map((tensor: TensorInfo) => recorder.value(tensor));
    return recorder.result(recorder.graph.op('Where', values), t.shape, t.dtype);
  },
};
