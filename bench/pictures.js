// From JPEG bytes to verdict, inside a real Node-RED, on simulated pictures.
const { readdirSync } = require('node:fs');
const { join } = require('node:path');
const { decodeModel } = require('../dist/lib/store/model-file');
const { freshFolder } = require('../test/support/folders');
const { asFolder, shafts } = require('../test/support/pictures');
const { startFlow, stopFlow } = require('./flow');
const { compare, print } = require('./measure');
const { python, tfjsNode, THREADS } = require('./peers');

const WIDTHS = { 0.3: 640, 2: 1632, 12: 4000 };
/** The node answers as fast whatever their number. PatchCore's memory grows with it. */
const PEER_TAUGHT = 200;
const FUNCTION = `
  const { tf, model } = global.get('peer');
  msg.payload = tf.tidy(() => {
    const pixels = tf.image.resizeBilinear(tf.node.decodeJpeg(msg.payload, 3), [96, 128]);
    return model.predict(tf.expandDims(tf.sub(tf.div(pixels, 127.5), 1))).dataSync();
  });
  return msg;`;

function paperCnn({ layers, sequential }) {
  const pool = (inputShape) => layers.maxPooling2d({ poolSize: 2, inputShape });
  const conv = (filters) => layers.conv2d({ filters, kernelSize: 3, activation: 'relu' });
  const dense = [layers.flatten(), layers.dense({ units: 128, activation: 'relu' }), layers.dense({ units: 2 })];
  return sequential({
    layers: [pool([96, 128, 3]), conv(64), pool(), conv(128), pool(), conv(256), conv(512), pool(), ...dense],
  });
}

module.exports = async () => {
  const backbone = join(freshFolder(), 'mobilenet-v2.onnx');
  python({ job: 'backbone', file: backbone });
  const tf = tfjsNode();
  const configs = { auto: {}, backbone: { backbone }, paper: { method: 'paper', epochs: 3 } };
  const nodes = Object.keys(WIDTHS).flatMap((size) =>
    Object.entries(configs).map(([name, config]) => ({ id: name + size, type: 'inspect-image', ...config })),
  );
  const send = await startFlow([...nodes, { id: 'peer', type: 'function', func: FUNCTION, outputs: 1 }], {
    tf,
    model: paperCnn(tf),
  });

  for (const [size, width] of Object.entries(WIDTHS).sort(([a], [b]) => a - b)) {
    const [good, dented] = [await shafts({ good: 25 }, { width }), await shafts({ dent: 5 }, { width })];
    const [taught, fresh] = [good.slice(0, 20), good.slice(20)];
    for (const name of Object.keys(configs)) {
      await send(name + size, { command: 'train', payload: name === 'paper' ? [...taught, ...dented] : taught });
    }
    let next = 0;
    const asking = (id) => () => send(id, { payload: fresh[next++ % fresh.length].picture });
    const ids = [...Object.keys(configs).map((name) => name + size), 'peer'];
    const [auto, withBackbone, paper, tfjs] = await compare(ids.map(asking), { rounds: 5, repeats: 6 });

    const exported = { command: 'export' };
    await send(`backbone${size}`, exported);
    const { input } = decodeModel(exported.payload).state.judge.backbone;
    const folder = join(asFolder(fresh), 'good');
    const files = readdirSync(folder).map((name) => join(folder, name));
    const { ms } = python({
      job: 'patchcore',
      files,
      width: input.width,
      height: input.height,
      pictures: PEER_TAUGHT,
      threads: THREADS,
    });
    print(`JPEG to verdict, ${size} MP, built-in features`, auto, 'PatchCore', ms, 2);
    print(
      `JPEG to verdict, ${size} MP, MobileNetV2 at ${input.width} × ${input.height}`,
      withBackbone,
      'PatchCore',
      ms,
      2,
    );
    print(`JPEG to verdict, ${size} MP, paper`, paper, 'tfjs-node', tfjs, 2);
  }
  await stopFlow();
};
