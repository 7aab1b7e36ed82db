// What the nodes take for granted of Node-RED, in each release that they support.
const assert = require('node:assert/strict');
const { cpSync, readdirSync, truncateSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { toCsv } = require('../../demo/lathe');
const { freshFolder } = require('../support/folders');
const { asFolder, shafts } = require('../support/pictures');
const { fixture, storedModel } = require('../support/stored-models');
const { processes } = require('../support/trials');
const { startWorkshop } = require('../support/workshop');

const NODES = {
  green: { type: 'green-score', model: '$(NR_NODE_ID)' },
  camera: { type: 'inspect-image', frozenCheck: false, threshold: -100, saveRejects: true, rejectsFolder: 'rejects' },
  deep: { type: 'inspect-image', backbone: 'absent.onnx' },
};

for (const runtime of ['node-red', 'node-red-4']) {
  describe(`in ${runtime}`, function () {
    this.timeout(180_000);
    const files = freshFolder();
    let shop;
    const askForm = async (route, node) =>
      (
        await shop.post(`/machining/green-score/${route}`, { node: { id: 'green', settings: 'settings', ...node } })
      ).json();

    before(async () => {
      writeFileSync(join(files, 'processes.csv'), toCsv(processes(45)));
      writeFileSync(join(files, 'shaft.model'), storedModel('inspect-image.auto').bytes);
      cpSync(fixture('good.jpg'), join(files, 'part.jpg'));
      cpSync(asFolder(await shafts({ good: 12 })), join(files, 'shafts'), { recursive: true });
      shop = await startWorkshop(freshFolder(), NODES, {}, { runtime, fileWorkingDirectory: files });
    });
    after(() => shop?.stop());

    it("a table's path starts at fileWorkingDirectory, in a message and in a form", async () => {
      const { payload } = await shop.send('green', { command: 'train', filename: 'processes.csv' });
      assert.equal(payload?.rows.read, 45);
      assert.equal((await askForm('preview', { dataPath: 'processes.csv' })).table?.rowCount, 45);
    });

    it('a model is imported from its file, unless that is missing or too large', async () => {
      const take = (filename) => shop.send('camera', { command: 'import', payload: Date.now(), filename });
      const { error } = await take('absent.model');
      assert.equal(error.code, 'bad-model');
      assert.ok(error.message.includes(join(files, 'absent.model')), error.message);
      writeFileSync(join(files, 'huge.model'), '');
      truncateSync(join(files, 'huge.model'), 401e6);
      assert.equal((await take('huge.model')).code, 'too-large');
      assert.equal((await take('shaft.model')).payload.version, 1);
    });

    it("so do the paths of pictures, in every form, and of the node's own files", async () => {
      const forms = ['part.jpg', { filename: 'part.jpg' }, { picture: 'part.jpg' }].map((payload) => ({ payload }));
      for (const msg of [{ filename: 'part.jpg' }, ...forms])
        assert.equal((await shop.send('camera', msg)).payload?.verdict, 'fail', JSON.stringify(msg));
      assert.equal(readdirSync(join(files, 'rejects/fail')).length, 4);
      for (const [payload, count] of [
        ['shafts', 12],
        [['part.jpg', { picture: 'shafts/good/0.jpg' }], 2],
      ])
        assert.equal((await shop.send('camera', { command: 'evaluate', payload })).payload?.pictures, count);
      const { error } = await shop.send('deep', { command: 'train', filename: 'shafts' });
      assert.ok(error.message.includes(join(files, 'absent.onnx')), error.message);
    });

    it('a form takes a $(NAME) from the deployed node, as it does a ${NAME}', async () => {
      assert.equal((await askForm('versions', NODES.green)).length, 1);
    });

    it('a node whose settings node was disabled does not turn to the default folder', async () => {
      await shop.redeploy({ change: { settings: { d: true } } });
      assert.equal((await shop.send('green', { command: 'versions' })).code, 'bad-setting');
    });
  });
}
