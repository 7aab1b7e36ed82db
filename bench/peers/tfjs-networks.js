// The papers' networks as a TensorFlow.js user writes them. Their weights are random, which changes no timing.
const sharp = require('sharp');

const LAYERS = {
  dense: ({ layers }) => [
    ...[512, 512, 512].map((units) => layers.dense({ units, activation: 'relu' })),
    layers.dense({ units: 8 }),
  ],
  picture({ layers }) {
    const pool = () => layers.maxPooling2d({ poolSize: 2 });
    const conv = (filters) => layers.conv2d({ filters, kernelSize: 3, activation: 'relu' });
    const head = [layers.flatten(), layers.dense({ units: 128, activation: 'relu' }), layers.dense({ units: 2 })];
    return [pool(), conv(64), pool(), conv(128), pool(), conv(256), conv(512), pool(), ...head];
  },
  signal: ({ layers }, { stages, classes }) => [
    ...stages.flatMap(([filters, kernelSize, poolSize]) => [
      layers.conv1d({ filters, kernelSize, padding: 'same', activation: 'elu' }),
      layers.maxPooling1d({ poolSize }),
    ]),
    layers.flatten(),
    layers.dense({ units: 64, activation: 'elu' }),
    layers.dense({ units: classes }),
  ],
  sigmoid: ({ layers }, { hidden }) => [
    layers.dense({ units: hidden, activation: 'sigmoid' }),
    layers.dense({ units: 1 }),
  ],
};

const channelsLast = ([channels, ...sides]) => [...sides, channels];

const build = (tf, { network, sizes, shape }) =>
  tf.sequential({
    layers: [tf.layers.inputLayer({ inputShape: channelsLast(shape) }), ...LAYERS[network](tf, sizes)],
  });

function interleaved(lists) {
  const values = new Float32Array(lists.length * lists[0].length);
  lists.forEach((list, channel) => {
    for (let i = 0; i < list.length; i++) values[i * lists.length + channel] = list[i];
  });
  return values;
}

/** Gives a function from a record to the outputs. */
function answerer(tf, peer) {
  const model = build(tf, peer);
  const shape = [1, ...channelsLast(peer.shape)];
  const outputs = (input) => tf.tidy(() => Array.from(model.apply(input()).dataSync()));
  if (peer.network === 'signal') return (record) => outputs(() => tf.tensor(interleaved(Object.values(record)), shape));
  if (peer.network !== 'picture') return (record) => outputs(() => tf.tensor(Object.values(record), shape));
  const [, height, width] = shape;
  const rescaled = (pixels) => tf.reshape(tf.sub(tf.div(pixels, 127.5), 1), shape);
  // The decoder can skip the detail that resizing would lose.
  const ratio = Math.min(8, 2 ** Math.floor(Math.log2(peer.cameraWidth / width)));
  if (tf.node)
    return (jpeg) =>
      outputs(() => rescaled(tf.image.resizeBilinear(tf.node.decodeJpeg(jpeg, 3, ratio), [height, width])));
  return async (jpeg) => {
    const pixels = await sharp(jpeg).resize(width, height, { fit: 'fill' }).raw().toBuffer();
    return outputs(() => rescaled(tf.tensor(new Float32Array(pixels), shape)));
  };
}

/** TensorFlow.js cannot clip gradients, which only saves it time. */
async function train(tf, peer) {
  const { network, shape, outputs, rows, steps, batch } = peer;
  const model = build(tf, peer);
  model.compile(
    network === 'dense' || network === 'sigmoid'
      ? { optimizer: tf.train.momentum(0.01, 0.9, true), loss: 'meanSquaredError' }
      : { optimizer: tf.train.adam(0.001), loss: tf.losses.softmaxCrossEntropy },
  );
  const data = [tf.randomUniform([rows, ...channelsLast(shape)]), tf.randomUniform([rows, outputs])];
  await model.fit(...data, { batchSize: batch, epochs: (steps * batch) / rows, verbose: 0 });
  tf.dispose(data);
  model.dispose();
}

module.exports = { answerer, train };
