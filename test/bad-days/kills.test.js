// Node-RED or a worker is killed while models are trained, saved, imported and activated.
const assert = require('node:assert/strict');
const { readdirSync, watch } = require('node:fs');
const { join } = require('node:path');
const { setTimeout } = require('node:timers/promises');
const { TrainedModel } = require('../../dist/lib');
const { seededRandom } = require('../../dist/lib/random');
const { decodeModel, encodeModel } = require('../../dist/lib/models/model-file');
const { ModelStore } = require('../../dist/lib/models/model-store');
const { eventually } = require('../support/assertions');
const { linearRows } = require('../support/data');
const { freshFolder } = require('../support/folders');
const { isAlive, isFull, startWorkshop } = require('../support/workshop');

const KILLS = isFull ? 200 : 6;
/** The published network has a file of some megabytes, so its saving takes long enough to hit. */
const LATHE = {
  type: 'compensate',
  model: 'lathe',
  inputs: ['temp', 'load'],
  targets: ['size'],
  method: 'paper',
  epochs: 8,
  takeOver: true,
  threads: 1,
};
const LOGS = [linearRows(), linearRows({ slope: 1 })];
const record = { temp: 30, load: 5 };

const leftovers = (folder) => readdirSync(folder, { recursive: true }).filter((path) => path.includes('.tmp-'));

describe('a model folder', function () {
  this.timeout(isFull ? 3_600_000 : 240_000);
  const running = new Set();
  let models, answers;

  before(async () => {
    models = await Promise.all(LOGS.map((rows) => TrainedModel.train('compensate', rows, LATHE)));
    answers = await Promise.all(models.map(async (model) => (await model.predict(record)).details.predicted.size));
  });
  afterEach(() => Promise.all([...running].map((each) => each.stop())));

  async function start(folder) {
    const workshop = await startWorkshop(freshFolder(), { lathe: LATHE }, { folder });
    running.add(workshop);
    void workshop.exited.then(() => running.delete(workshop));
    return workshop;
  }

  const COMMANDS = {
    train: (which) => ({ payload: LOGS[which] }),
    import: (which) => ({
      bytes: encodeModel({ ...decodeModel(models[which].save()), trainedAt: new Date().toISOString() }).toString(
        'base64',
      ),
    }),
    activate: (which) => ({ payload: which + 1 }),
  };
  const order = (workshop, command, which) => workshop.send('lathe', { command, ...COMMANDS[command](which) });

  async function assertWhole(workshop, store) {
    // A message that a dying worker held fails, and the next finds its replacement.
    const { details } = await eventually(async () => {
      const outcome = await workshop.send('lathe', { payload: record });
      assert.ok([undefined, 'worker'].includes(outcome.code), outcome.error?.message);
      return !outcome.code && outcome;
    }, 'an answer');
    assert.ok(
      answers.some((size) => Math.abs(size - details.predicted.size) < 1e-3),
      `${details.predicted.size} is neither model's`,
    );
    for (const { version } of store.versions()) store.read(version);
  }

  it(`has a whole model, and no leftovers, after each of ${KILLS} kills`, async () => {
    const [folder, random] = [freshFolder(), seededRandom(1)];
    const store = new ModelStore(join(folder, 'models/compensate/lathe'), 'compensate');
    let workshop = await start(folder);
    for (const which of [0, 1]) await order(workshop, 'import', which);
    const hits = { 'Node-RED': 0, worker: 0, 'with a file half written': 0 };
    for (let kill = 0; kill < KILLS; kill++) {
      const [command, victim] = [Object.keys(COMMANDS)[kill % 3], kill % 2 ? 'Node-RED' : 'worker'];
      const [atWrite, delay] = [random() < 0.6, (command === 'activate' ? 100 : 1200) * random()];
      const writing = Promise.withResolvers();
      const watcher = watch(store.folder, (_, name) => /^(\.tmp-|v\d)/.test(name) && writing.resolve());
      const work = order(workshop, command, Number(random() < 0.5)).catch(() => {});
      await setTimeout(command === 'activate' ? 0 : 100);
      const workers = workshop.workers().map(({ pid }) => pid);
      await Promise.race([work, atWrite ? writing.promise.then(() => setTimeout(delay / 100)) : setTimeout(delay)]);
      for (const pid of victim === 'worker' ? workers : [workshop.pid])
        await Promise.try(() => process.kill(pid, 'SIGKILL')).catch(() => {});
      watcher.close();
      await work;
      await eventually(() => !workers.some(isAlive), 'every worker to end');
      hits[victim]++;
      hits['with a file half written'] += Number(leftovers(folder).length > 0);
      if (victim === 'Node-RED') workshop = await start(folder);
      await assertWhole(workshop, store);
      await eventually(() => leftovers(folder).length === 0, `no temporary file after kill ${kill}`);
      const { active } = store.pointers.read();
      for (const { version } of store.versions().slice(2)) if (version !== active) store.remove(version);
    }
    if (isFull) console.log('     ', hits);
  });

  it('stays whole while two Node-REDs each train it twice at once', async () => {
    const folder = freshFolder();
    const store = new ModelStore(join(folder, 'models/compensate/lathe'), 'compensate');
    const both = await Promise.all([start(folder), start(folder)]);
    const reports = [];
    for (let round = 0; round < (isFull ? 10 : 1); round++) {
      reports.push(
        ...(await Promise.all(both.flatMap((workshop) => [0, 1].map((which) => order(workshop, 'train', which))))),
      );
    }
    assert.deepEqual(
      reports.flatMap(({ error }) => error?.message ?? []),
      [],
    );
    assert.equal(new Set(reports.map(({ payload }) => payload.version)).size, reports.length);
    for (const workshop of [...both, await start(folder)]) await assertWhole(workshop, store);
  });
});
