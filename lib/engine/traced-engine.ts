import type * as Ort from 'onnxruntime-web';
import type { Computation, Engine, OnnxNetwork, Program, TensorData } from './engine';
import { trace } from './trace';

type Runtime = 'onnxruntime-node' | 'onnxruntime-web';

async function tracedProgram(
  ort: typeof Ort,
  options: Ort.InferenceSession.SessionOptions,
  computation: Computation,
): Promise<Program> {
  const { onnx, names } = trace(computation);
  const session = await ort.InferenceSession.create(
    onnx,
    computation.tiny ? { ...options, intraOpNumThreads: 1 } : options,
  );
  const valuesOf = (tensor: Ort.Tensor) => tensor.data as Float32Array;
  const toTensors = (data: TensorData[]): Ort.Tensor[] =>
    data.map(({ values, shape }) => new ort.Tensor(values, shape));
  let state = toTensors(computation.state ?? []);
  return {
    async run(inputs) {
      const feeds: Record<string, Ort.Tensor> = {};
      names.input.forEach((name, i) => (feeds[name] = new ort.Tensor(inputs[i], computation.inputs[i])));
      names.state.forEach((name, i) => (feeds[name] = state[i]));
      const results = await session.run(feeds);
      state = names.next.map((name) => results[name]);
      return names.output.map((name) => valuesOf(results[name]));
    },
    readState: () => state.map(valuesOf),
    writeState: (data) => void (state = toTensors(data)),
    dispose: () => session.release(),
  };
}

async function openNetwork(
  ort: typeof Ort,
  options: Ort.InferenceSession.SessionOptions,
  onnx: Uint8Array,
): Promise<OnnxNetwork> {
  const session = await ort.InferenceSession.create(onnx, options);
  return {
    async run({ values, shape }) {
      const results = await session.run({ [session.inputNames[0]]: new ort.Tensor(values, shape) });
      return session.outputNames.map((name) => ({
        values: results[name].data as Float32Array,
        shape: [...results[name].dims],
      }));
    },
    dispose: () => session.release(),
  };
}

/** Records each computation once, and lets ONNX Runtime run it from then on. */
export function tracedEngine(runtime: Runtime, threads: number): Engine {
  // The native build otherwise reports its use to its maker over the internet.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const ort = require(runtime) as typeof Ort;
  // WebAssembly threads spin while they wait, which on a busy machine is slower than one thread.
  if (runtime === 'onnxruntime-web') ort.env.wasm.numThreads = 1;
  const options: Ort.InferenceSession.SessionOptions = {
    // Both packages answer to 'cpu', so with both loaded WebAssembly has to be asked for by name.
    executionProviders: [runtime === 'onnxruntime-web' ? 'wasm' : 'cpu'],
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    logSeverityLevel: 3,
    // Without disable_quant_qdq, a file's 8-bit weights are unpacked again at every run.
    extra: { session: { intra_op: { allow_spinning: '0' }, set_denormal_as_zero: '1', disable_quant_qdq: '1' } },
  };
  return {
    name: runtime,
    compile: (computation) => tracedProgram(ort, options, computation),
    open: (onnx) => openNetwork(ort, options, onnx),
  };
}
