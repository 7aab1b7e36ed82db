/** Loads the optional native TensorFlow. It calls two helpers that Node has dropped or deprecated, so they are put in first. */
export function loadTfjsNode(threads: number): unknown {
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  process.env.TF_NUM_INTRAOP_THREADS ??= String(threads);
  const util = require('node:util') as Record<string, unknown>;
  util.isArray = Array.isArray;
  util.isNullOrUndefined = (value: unknown) => value === null || value === undefined;
  return require('@tensorflow/tfjs-node');
}
