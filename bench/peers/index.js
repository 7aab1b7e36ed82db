// Sets up the peers on first use, and runs the Python ones.
const { execFileSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const { availableParallelism, homedir } = require('node:os');
const { join } = require('node:path');

const THREADS = Math.min(4, availableParallelism());
const ROOT = join(__dirname, '../..');
const PYTHON_PREFIX = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'node-red-machining/python-peers');
const PACKAGES =
  'python=3.11 pyfim pytorch-cpu torchvision=*=cpu* pillow onnx scikit-learn scikit-fuzzy lightgbm=*=cpu* pandas rapidfuzz';

/** `job` names a module in this folder and one of its functions. */
function python(job, args) {
  const interpreter = process.env.PEERS_PYTHON ?? join(PYTHON_PREFIX, 'bin/python');
  if (!existsSync(interpreter)) {
    const options = ['--yes', '--quiet', '--prefix', PYTHON_PREFIX, '--channel', 'conda-forge'];
    execFileSync('micromamba', ['create', ...options, ...PACKAGES.split(' ')]);
  }
  const options = { input: JSON.stringify(args), env: { ...process.env, OMP_NUM_THREADS: String(THREADS) } };
  return JSON.parse(execFileSync(interpreter, ['-B', join(__dirname, 'main.py'), job], options));
}

function tfjsNode() {
  if (!existsSync(join(ROOT, 'node_modules/@tensorflow/tfjs-node'))) {
    execFileSync(join(ROOT, 'scripts/build-tfjs-node.sh'), { stdio: ['ignore', 'ignore', 'inherit'] });
  }
  const tf = require('../../dist/lib/engine/tfjs-node').loadTfjsNode(THREADS);
  tf.enableProdMode();
  return tf;
}

async function tfjsWasm() {
  const core = require('@tensorflow/tfjs-core');
  require('@tensorflow/tfjs-backend-wasm');
  core.enableProdMode();
  await core.setBackend('wasm');
  return { ...core, ...require('@tensorflow/tfjs-layers') };
}

module.exports = { python, tfjsNode, tfjsWasm, THREADS };
