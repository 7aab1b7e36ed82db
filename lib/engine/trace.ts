import * as tf from '@tensorflow/tfjs-core';
import { onBackend } from './backends';
import type { Computation } from './engine';
import { algebraKernels } from './kernels/algebra';
import { convolutionKernels } from './kernels/convolution';
import { elementwiseKernels } from './kernels/elementwise';
import { poolingKernels } from './kernels/pooling';
import { shapeKernels } from './kernels/shapes';
import { Recorder } from './recorder';

const BACKEND = 'onnx-recorder';
const recorder = new Recorder();

// The lowest priority, so that TensorFlow.js never picks it for itself.
tf.registerBackend(BACKEND, () => recorder, -1);
const kernels = { ...elementwiseKernels, ...shapeKernels, ...algebraKernels, ...convolutionKernels, ...poolingKernels };
for (const [kernelName, record] of Object.entries(kernels)) {
  tf.registerKernel({
    kernelName,
    backendName: BACKEND,
    kernelFunc: ({ inputs, attrs }) => record(recorder, inputs as never, attrs as never),
  });
}

export interface Trace {
  onnx: Uint8Array;
  /** The graph's names for the inputs, the outputs, and the state before and after a run. */
  names: Record<'input' | 'output' | 'state' | 'next', string[]>;
}

/** Runs the computation once without computing, and returns it as an ONNX model. */
export function trace(computation: Computation): Trace {
  recorder.startGraph();
  const { graph } = recorder;
  const names: Trace['names'] = { input: [], output: [], state: [], next: [] };
  const nextName = (kind: keyof typeof names) => {
    const name = `${kind}${names[kind].length}`;
    names[kind].push(name);
    return name;
  };
  const placeholder = (kind: 'input' | 'state', shape: number[]) =>
    tf.engine().makeTensorFromTensorInfo(recorder.result(graph.input(nextName(kind), shape), shape), recorder);

  onBackend(BACKEND, () =>
    tf.tidy(() => {
      const { outputs, state = [] } = computation.compute({
        inputs: computation.inputs.map((shape) => placeholder('input', shape)),
        state: (computation.state ?? []).map(({ shape }) => placeholder('state', shape)),
        constants: (computation.constants ?? []).map(({ values, shape }) => tf.tensor(values, shape)),
      });
      for (const tensor of outputs) graph.output(nextName('output'), tensor.shape, recorder.value(tensor));
      for (const tensor of state) graph.output(nextName('next'), tensor.shape, recorder.value(tensor));
    }),
  );
  // The graph holds every weight, so it must not outlive this call.
  recorder.startGraph();
  return { onnx: graph.encode(), names };
}
