// From JPEG bytes to verdict, inside a real Node-RED, on simulated pictures.
const { readdirSync } = require('node:fs');
const { join } = require('node:path');
const { decodeModel } = require('../../dist/lib/models/model-file');
const { freshFolder } = require('../../test/support/folders');
const { asFolder, shafts } = require('../../test/support/pictures');
const { startFlow, stopFlow } = require('../flow');
const { compare, print } = require('../measure');
const { python } = require('../peers');

const WIDTHS = { 0.3: 640, 2: 1632, 12: 4000 };
/** The node answers as fast whatever their number. PatchCore's memory grows with it. */
const PEER_TAUGHT = 200;

module.exports = async () => {
  const backbone = join(freshFolder(), 'mobilenet-v2.onnx');
  python('patches.backbone', { file: backbone });
  const configs = { auto: {}, backbone: { backbone } };
  const nodes = Object.keys(WIDTHS).flatMap((size) =>
    Object.entries(configs).map(([name, config]) => ({ id: name + size, type: 'inspect-image', ...config })),
  );
  const send = await startFlow(nodes);

  for (const [size, width] of Object.entries(WIDTHS).sort(([a], [b]) => a - b)) {
    const good = await shafts({ good: 25 }, { width });
    const [taught, fresh] = [good.slice(0, 20), good.slice(20)];
    for (const name of Object.keys(configs)) {
      await send(name + size, { command: 'train', payload: taught });
    }
    let next = 0;
    const asking = (id) => () => send(id, { payload: fresh[next++ % fresh.length].picture });
    const ids = Object.keys(configs).map((name) => name + size);
    const [auto, withBackbone] = await compare(ids.map(asking), { rounds: 5, repeats: 6 });

    const exported = { command: 'export' };
    await send(`backbone${size}`, exported);
    const { input } = decodeModel(exported.payload).state.judge.backbone;
    const folder = join(asFolder(fresh), 'good');
    const files = readdirSync(folder).map((name) => join(folder, name));
    const { ms } = python('patches.patchcore', {
      files,
      width: input.width,
      height: input.height,
      pictures: PEER_TAUGHT,
    });
    print(`JPEG to verdict, ${size} MP, built-in features`, auto, 'PatchCore', ms, 2);
    print(
      `JPEG to verdict, ${size} MP, MobileNetV2 at ${input.width} × ${input.height}`,
      withBackbone,
      'PatchCore',
      ms,
      2,
    );
  }
  await stopFlow();
};
