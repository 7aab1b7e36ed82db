import '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';

// Silences the advice to install tfjs-node, which the cpu backend prints at its first use.
tf.enableProdMode();

/** TensorFlow.js has one current backend per process, so each use picks its own and runs without a pause. */
export function onBackend<Result>(name: string, work: () => Result): Result {
  // For a backend that starts synchronously, the switch is made before the promise returns.
  if (tf.engine().backendName !== name) void tf.setBackend(name);
  return work();
}
