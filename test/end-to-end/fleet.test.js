// Several Node-REDs that share models and pictures through Mosquitto.
const assert = require('node:assert/strict');
const { readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { connectAsync } = require('mqtt');
const { toCsv } = require('../../demo/lathe');
const { eventually } = require('../support/assertions');
const { linearRows } = require('../support/data');
const { asFolder, shafts } = require('../support/pictures');
const { runExample, startBroker } = require('../support/plant');
const { asFile } = require('../support/shop-files');

const MODEL_TOPIC = 'shop/models/inspect-image/shaft';

describe('a fleet', function () {
  this.timeout(180_000);
  const running = [];
  const [log, picture] = [asFile('log.csv', linearRows()), asFile('part.jpg', '')];
  let broker, client, trainer, camera, first, second, good, scratched;

  async function start(role, env, change) {
    running.push(await runExample(`fleet/${role}.json`, { env: { BROKER_PORT: broker.port, ...env }, change }));
    return running.at(-1);
  }
  const startInspector = () => start('inspector', {}, { judged: { tosidebar: true } });
  const stored = ({ userDir }, path) => readFileSync(join(userDir, 'machining/models', path));
  const isActive = (nodeRed, model, version) =>
    eventually(
      () =>
        Promise.try(() => JSON.parse(stored(nodeRed, `${model}/active.json`)).active === version).catch(() => false),
      `version ${version}`,
    );

  async function send(bytes) {
    writeFileSync(picture, bytes);
    await camera.click('a part');
    return camera.next('signal');
  }
  const nextGood = () => good.pop().picture;

  before(async () => {
    broker = await startBroker();
    client = await connectAsync(broker.url);
    good = await shafts({ good: 60 }, { seed: 2, play: 0.3 });
    [{ picture: scratched }] = await shafts({ scratch: 1 }, { seed: 3 });
    trainer = await start('trainer', { PICTURES: asFolder(await shafts({ good: 30 })), LOG: log });
    first = await startInspector();
    camera = await start('camera', { PICTURE: picture });
  });
  after(async () => {
    await Promise.all([client?.endAsync(true), ...running.map((each) => each.stop())]);
    await broker?.stop();
  });

  it('rejects every part until there is a model', async () => {
    await eventually(async () => (await send(good[0].picture)).reasons[0] === 'no-model', 'the inspector');
    assert.equal(await first.next('judged'), false);
  });

  it('hands the model to each inspector, a late one too, and shares the pictures', async () => {
    await trainer.click('train on the pictures');
    await first.next('imported');
    second = await startInspector();
    await isActive(second, 'inspect-image/shaft', 1);
    first.shown.judged.length = 0;
    const passes = [];
    for (let part = 0; part < 6; part++) passes.push((await send(nextGood())).pass);
    assert.deepEqual(passes, Array(6).fill(true));
    assert.partialDeepStrictEqual(await send(scratched), { pass: false, reasons: ['defect'] });
    await eventually(
      () => first.shown.judged.length + second.shown.judged.length === 7,
      'each picture to be judged once',
    );
    assert.ok(first.shown.judged.length >= 3 && second.shown.judged.length >= 3);
  });

  it('lets neither a damaged nor an older model replace the active one', async () => {
    const older = stored(trainer, 'inspect-image/shaft/v1/model');
    await trainer.click('train on the pictures');
    await first.next('imported', ({ version, active }) => version === 2 && active);
    await client.publishAsync(MODEL_TOPIC, older.subarray(0, -100), { qos: 1 });
    assert.match(await first.next('refused'), /damaged or cut short/);
    await client.publishAsync(MODEL_TOPIC, older, { qos: 1 });
    assert.deepEqual(await first.next('imported'), { version: 1, active: false });
    await isActive(first, 'inspect-image/shaft', 2);
  });

  it('has a new drift model wait for a person at its machine', async () => {
    await trainer.click('train on the log');
    const machine = await start('machine');
    await isActive(machine, 'compensate/lathe', 1);
    writeFileSync(log, toCsv(linearRows({ slope: 3 })));
    await trainer.click('train on the log');
    assert.deepEqual(await machine.next('imported', ({ version }) => version === 2), {
      version: 2,
      active: false,
      waits: 'version-2',
    });
  });

  it('rejects while the broker is down, and recovers by itself', async () => {
    await broker.stop();
    assert.partialDeepStrictEqual(await send(nextGood()), { pass: false, reasons: ['timeout'] });
    await broker.start();
    await eventually(async () => (await send(nextGood())).pass, 'a part to pass');
    assert.deepEqual(camera.shown.signal, []);
  });
});
