import * as tf from '@tensorflow/tfjs-core';
import { onBackend } from './backends';
import type { Computation, Engine, Program, TensorData } from './engine';
import { loadTfjsNode } from './tfjs-node';

const valuesOf = (tensor: tf.Tensor): Float32Array => Float32Array.from(tensor.dataSync());

function eagerProgram(backend: string, computation: Computation): Program {
  const toTensors = (data: TensorData[] = []) =>
    onBackend(backend, () => data.map(({ values, shape }) => tf.tensor(values, shape)));
  const constants = toTensors(computation.constants);
  let state = toTensors(computation.state);
  return {
    async run(values) {
      const inputs = toTensors(computation.inputs.map((shape, i) => ({ shape, values: values[i] })));
      const before = state;
      try {
        const result = tf.tidy(() => {
          const { outputs, state: next = before } = computation.compute({ inputs, constants, state: before });
          return { outputs: outputs.map(valuesOf), next: next.map((tensor) => tf.clone(tensor)) };
        });
        state = result.next;
        tf.dispose(before);
        return result.outputs;
      } finally {
        tf.dispose(inputs);
      }
    },
    readState: () => state.map(valuesOf),
    writeState(data) {
      tf.dispose(state);
      state = toTensors(data);
    },
    dispose: async () => tf.dispose([...constants, ...state]),
  };
}

/** Runs each operation as it is called. On the `cpu` backend this is the oracle for the other engines. */
export function eagerEngine(backend: string, name = backend): Omit<Engine, 'open'> {
  return { name, compile: async (computation) => eagerProgram(backend, computation) };
}

export function tfjsNodeEngine(threads: number): Omit<Engine, 'open'> {
  loadTfjsNode(threads);
  // A build that does not fit this machine can import cleanly, and throw only when it computes.
  onBackend('tensorflow', () => tf.tidy(() => tf.sum(tf.reshape(tf.ones([2]), [1, 2])).dataSync()));
  return eagerEngine('tensorflow', 'tfjs-node');
}
