// Sets up the peers on first use, and runs the Python ones.
const { execFileSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const { availableParallelism, homedir } = require('node:os');
const { join } = require('node:path');

const THREADS = Math.min(4, availableParallelism());
const PYTHON_PREFIX = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'node-red-machining/python-peers');

function python(job) {
  const interpreter = process.env.PEERS_PYTHON ?? join(PYTHON_PREFIX, 'bin/python');
  if (!existsSync(interpreter)) {
    const packages = [
      'python=3.11',
      'pyfim',
      'pytorch-cpu',
      'torchvision=*=cpu*',
      'pillow',
      'onnx',
      'scikit-learn',
      'scikit-fuzzy',
    ];
    execFileSync('micromamba', [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      PYTHON_PREFIX,
      '--channel',
      'conda-forge',
      ...packages,
    ]);
  }
  return JSON.parse(execFileSync(interpreter, [join(__dirname, 'peers.py')], { input: JSON.stringify(job) }));
}

function tfjsNode() {
  if (!existsSync(join(__dirname, '../node_modules/@tensorflow/tfjs-node'))) {
    execFileSync(join(__dirname, '../scripts/build-tfjs-node.sh'), { stdio: ['ignore', 'ignore', 'inherit'] });
  }
  return require('../dist/lib/engine/tfjs-node').loadTfjsNode(THREADS);
}

/** The paper's network as a tfjs-node user writes it. tfjs cannot clip gradients, which only saves it time. */
function tfjsNetwork(tf) {
  const hidden = [[18], undefined, undefined].map((inputShape) =>
    tf.layers.dense({ inputShape, units: 512, activation: 'relu' }),
  );
  const model = tf.sequential({ layers: [...hidden, tf.layers.dense({ units: 8 })] });
  model.compile({ optimizer: tf.train.momentum(0.01, 0.9, true), loss: 'meanSquaredError' });
  return model;
}

async function tfjsFit(tf, { rows, batchSize, epochs }) {
  await tf.setBackend('tensorflow');
  return tfjsNetwork(tf).fit(tf.randomNormal([rows, 18]), tf.randomNormal([rows, 8]), {
    batchSize,
    epochs,
    verbose: 0,
  });
}

module.exports = { python, tfjsFit, tfjsNetwork, tfjsNode, THREADS };
