// The contract that every learning node keeps. A new task adds one entry to CASES.
const assert = require('node:assert/strict');
const { fork } = require('node:child_process');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const writeWorkbook = require('write-excel-file/node');
const { toCsv } = require('../demo/lathe');
const { TrainedModel } = require('../dist/lib');
const { TASK_NAMES } = require('../dist/lib/tasks/registry');
const { reasonCodes } = require('./support/assertions');
const { linearRows } = require('./support/data');
const { deploy, undeploy } = require('./support/flow');
const { freshFolder } = require('./support/folders');
const { asFolder, shafts } = require('./support/pictures');

const curved = linearRows().map((row) => ({ ...row, size: row.size + (row.load - 5) ** 2 }));

const withLabel = (row) => ({ ...row, label: row.size > 30 ? 'hot' : 'ok' });

const withRoute = (row) => ({ ...row, route: row.temp > 30 ? 'Cool > Turn > Pack' : 'Saw > Mill' });

function tableCase(rows, otherRows = linearRows({ seed: 2, slope: 1 })) {
  const filename = join(freshFolder(), 'log.csv');
  writeFileSync(filename, toCsv(rows));
  return {
    rows,
    sameRows: [{ payload: Buffer.from(toCsv(rows)) }, { payload: Date.now(), filename }],
    otherRows,
    record: { temp: 30, load: 5, size: 20 },
  };
}

async function pictureCase() {
  const rows = await shafts({ good: 20 }, { width: 96 });
  return {
    rows,
    sameRows: [{ payload: Date.now(), filename: asFolder(rows) }],
    otherRows: await shafts({ good: 20 }, { width: 96, seed: 2 }),
    record: rows[0].picture,
  };
}

const shouted = (name) => ` ${name.toUpperCase()}  `;

/** The same table as a plant would export it, as CSV and as a workbook. */
async function messyTwins(rows) {
  const names = Object.keys(rows[0]);
  const units = names.map((name) => ({ temp: '°C', load: 'kW', size: 'µm' })[name] ?? null);
  const data = [['Lathe 4, week 12'], [], names.map(shouted), units, ...rows.map(Object.values)];
  const text = data.map((cells) =>
    cells.map((cell) => (typeof cell === 'number' ? String(cell).replace('.', ',') : cell)).join(';'),
  );
  return [Buffer.from(`\uFEFF${text.join('\r\n')}\r\n`), await writeWorkbook(data).toBuffer()];
}

const mapFields = (record, change) => Object.fromEntries(Object.entries(record).map(change));

/** Harmless names that sort, and are spelled, much like the two which every object inherits. */
const STAND_INS = { __proto_x: '__proto__', constructos: 'constructor' };

const withInheritedNames = (value) =>
  JSON.parse(JSON.stringify(value).replace(/__proto_x|constructos/g, (name) => STAND_INS[name]));

/** A table case in which the stand-ins name two columns, two categories, two classes and two operations. */
function withStandIns(config, rows, record) {
  const [first, second] = Object.keys(STAND_INS);
  const [input, other] = config.inputs;
  const names = { [config.targets?.[0] ?? other]: first, [input]: second };
  const rename = (name) => names[name] ?? name;
  const words = { hot: first, ok: second, Cool: first, Saw: second };
  // A planner reads the letters of a category, so no stand-in would give it the same figures.
  const materials = config.type === 'plan-process' ? Object.values(STAND_INS) : [first, second];
  const renamed = (row, i) => ({
    ...mapFields(row, ([name, value]) => [rename(name), value.replace?.(/\w+/, (word) => words[word]) ?? value]),
    material: materials[i % 2],
  });
  const category = config.type === 'green-score' ? [] : ['material'];
  return {
    config: {
      ...config,
      inputs: [...config.inputs.map(rename), ...category],
      targets: config.targets?.map(rename),
      healthy: [second],
    },
    rows: rows.map(renamed),
    record: renamed(record, 0),
  };
}

async function picturesWithStandIns(config) {
  const labels = { good: 'constructos', rust: '__proto_x' };
  const pictures = await shafts({ good: 20, rust: 4 }, { width: 96 });
  return {
    config: { ...config, size: 64, passClasses: [labels.good] },
    rows: pictures.map(({ picture, label }) => ({ picture, label: labels[label] })),
  };
}

// A case with an `input` learns from tables.
const CASES = {
  'apriori-filter': {
    config: { inputs: ['temp', 'load'], targets: ['size'] },
    data: () => tableCase(linearRows()),
    input: 'temp',
    answerOf: ({ details }) => details.rules,
  },
  compensate: {
    config: { inputs: ['temp', 'load'], targets: ['size'], takeOver: true },
    data: () => tableCase(curved),
    input: 'temp',
    answerOf: ({ details }) => [details.predicted, details.interval],
  },
  'inspect-image': {
    config: { frozenCheck: false },
    data: pictureCase,
    answerOf: ({ payload, value }) => payload ?? value,
  },
  'diagnose-fault': {
    config: { inputs: ['temp', 'load'], epochs: 2 },
    data: () => tableCase(linearRows().map(withLabel), linearRows({ seed: 2 }).map(withLabel)),
    input: 'temp',
    takesLists: true,
    answerOf: ({ payload, value }) => payload ?? value,
  },
  'plan-process': {
    config: { inputs: ['temp', 'load'], epochs: 4 },
    data: () => {
      const base = tableCase(linearRows().map(withRoute), linearRows({ seed: 2 }).map(withRoute));
      return { ...base, record: { temp: 33, load: 5 } };
    },
    input: 'temp',
    needsEveryField: true,
    answerOf: ({ payload, value, details }) => [payload ?? value, details.similar],
  },
  'green-score': {
    config: { inputs: ['temp', 'size'] },
    data: () => tableCase(linearRows()),
    input: 'temp',
    answerOf: ({ payload, value }) => payload ?? value,
  },
  'optimize-params': {
    config: { inputs: ['temp', 'load'], targets: ['size'], command: 'predict' },
    data: () => tableCase(curved),
    input: 'temp',
    answerOf: ({ payload, value, details }) => [payload ?? value, details.interval],
  },
};

it('every task has a conformance case', () => assert.deepEqual(Object.keys(CASES), TASK_NAMES));

it('every node trains and answers where the native engine does not load, and says which engine it uses', async () => {
  const withNetwork = {
    compensate: { method: 'paper', epochs: 1 },
    'diagnose-fault': { method: 'paper' },
    'inspect-image': { size: 64 },
    'plan-process': { epochs: 1 },
  };
  const nodes = [];
  for (const [type, { config, data }] of Object.entries(CASES)) {
    const { rows, record } = await data();
    nodes.push({ config: { type, ...config, ...withNetwork[type] }, rows: rows.slice(0, 30), record });
  }
  const child = fork(require.resolve('./support/train-and-ask'), {
    env: { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(require.resolve('./support/no-native-engine'))}` },
    execArgv: [],
    serialization: 'advanced',
  });
  child.send(nodes);
  const results = await new Promise((resolve, reject) =>
    child.once('message', resolve).once('exit', (code) => reject(new Error(`It exited with ${code}`))),
  );
  for (const type of TASK_NAMES) {
    const engine = ['apriori-filter', 'green-score', 'optimize-params'].includes(type) ? 'none' : 'onnxruntime-web';
    assert.deepEqual([type, results[type]], [type, { trainedOn: engine, answersOn: engine, version: 1 }]);
  }
});

for (const [type, { config, data, input, takesLists, needsEveryField, answerOf }] of Object.entries(CASES)) {
  describe(`conformance of ${type}`, () => {
    let flow, report, expected, rows, sameRows, otherRows, record;
    const ask = async (node) => answerOf(await node({ command: 'predict', payload: record, reset: true }));
    const train = async (node, msg) => (await node({ command: 'train', ...msg })).payload;
    const refuses = (promise, code, message = /./) => assert.rejects(promise, { code, message, sent: [] });

    before(async () => {
      ({ rows, sameRows, otherRows, record } = await data());
      const names = [
        'trained',
        'untrained',
        'twin',
        'gaps',
        'spelling',
        'importer',
        'learner',
        'versioned',
        'publisher',
        'subscriber',
      ];
      const elsewhere = { type, ...config, model: 'trained', property: 'data.part', outputProperty: 'result' };
      flow = await deploy({ ...Object.fromEntries(names.map((id) => [id, { type, ...config }])), elsewhere });
      report = await train(flow.trained, { payload: rows });
      expected = await ask(flow.trained);
    });
    after(undeploy);

    it('reports on its training', () => {
      assert.deepEqual(report.rows, { read: rows.length, used: rows.length, skipped: [] });
      assert.deepEqual([report.learnable, report.active, report.version, report.method], [true, true, 1, 'auto']);
      for (const name of ['summary', 'validation', 'engine']) assert.match(report[name], /\w/);
    });

    it('sends the same message on, without its command', async () => {
      const [answer, ...more] = await flow.trained.all({
        command: 'predict',
        payload: record,
        topic: 'lathe 4',
        part: { id: 7 },
      });
      assert.deepEqual(
        [answer.port, answer.topic, answer.part, 'command' in answer, more],
        [1, 'lathe 4', { id: 7 }, false, []],
      );
    });

    it('leaves its command on a message that fails, so that a retry is no other command', async () => {
      const msg = { command: 'activate', payload: 999 };
      for (let attempt = 0; attempt < 2; attempt++) await assert.rejects(flow.trained(msg), /no version 999/);
    });

    it('keeps the results of other commands to output 3', async () => {
      for (const msg of [
        { command: 'info' },
        { command: 'versions' },
        { command: 'cancel' },
        { command: 'evaluate', payload: rows },
      ]) {
        assert.deepEqual(
          (await flow.trained.all(msg)).map(({ port }) => port),
          [3],
        );
      }
    });

    it('refuses use before training', async () => {
      for (const msg of [{ payload: record }, { command: 'evaluate', payload: rows }, { command: 'export' }]) {
        await refuses(flow.untrained(msg), 'no-model', /train/);
      }
    });

    if (input) {
      it('refuses empty input', async () => {
        for (const payload of [[], Buffer.alloc(0), `${Object.keys(record).join()}\n`, undefined]) {
          await refuses(train(flow.trained, { payload }), 'too-little-data');
        }
        for (const payload of [undefined, {}, 12]) await refuses(flow.trained({ payload }), 'bad-record');
      });

      it('names wrong columns, bad cells and unknown commands, and keeps its model', async () => {
        const renamed = rows.map(({ [input]: other, ...rest }) => ({ other, ...rest }));
        await refuses(
          train(flow.trained, { payload: renamed }),
          'bad-table',
          new RegExp(`no column '${input}'.*'other'`),
        );
        const spoiled = rows.with(4, { ...rows[4], [input]: '2O.5' });
        await refuses(
          train(flow.trained, { payload: spoiled }),
          'bad-value',
          new RegExp(`row 5, column '${input}'.*'2O.5'`),
        );
        await refuses(train(flow.trained, { filename: join(flow.folder, 'absent.csv') }), 'bad-table', /absent\.csv/);
        await refuses(
          flow.trained({ payload: { ...record, [input]: 'hot' } }),
          'bad-value',
          new RegExp(`'${input}'.*'hot'`),
        );
        await refuses(flow.trained({ payload: { other: 1 } }), 'bad-record', new RegExp(`'${input}'.*'other'`));
        if (!takesLists)
          await refuses(flow.trained({ command: 'learn', payload: rows }), 'bad-record', /needs the command train/);
        await refuses(flow.trained({ command: 'constructor' }), 'bad-command', /predict, train/);
        assert.deepEqual(await ask(flow.trained), expected);
      });

      it('learns and scores the same from a messy export and a workbook as from the clean table', async () => {
        const figures = async (node, payload) => ({
          ...(await node({ command: 'evaluate', payload })).payload,
          model: 0,
          version: 0,
        });
        const clean = await figures(flow.trained, rows);
        for (const payload of await messyTwins(rows)) {
          assert.deepEqual((await train(flow.twin, { payload })).rows, report.rows);
          assert.deepEqual(await ask(flow.twin), expected);
          assert.deepEqual(await figures(flow.twin, payload), clean);
        }
      });

      it('answers a record alike however it is spelled, and takes no gap for 0', async () => {
        const answerTo = async (payload) => {
          const answer = await flow.spelling({ command: 'predict', payload, reset: true });
          return [answerOf(answer), reasonCodes(answer)];
        };
        await flow.spelling({ command: 'import', payload: (await flow.trained({ command: 'export' })).payload });
        const usual = await answerTo(record);
        for (const payload of [
          mapFields(record, ([name, value]) => [shouted(name), value]),
          mapFields(record, ([name, value]) => [name, ` ${value.toFixed(2)} `]),
          mapFields(record, ([name, value]) => [name, Uint16Array.of(value)]),
          mapFields(record, ([name, value]) => [name, Float32Array.of(value)]),
          { operator: 'Ann', ...record, quality: { good: true }, trace: [1, 2] },
        ]) {
          assert.deepEqual(await answerTo(payload), usual);
        }
        const withInput = (value) => answerTo({ ...record, [input]: value });
        const [zero, one] = [await withInput(0), await withInput(1)];
        assert.deepEqual([await withInput(false), await withInput(true), await withInput('TRUE')], [zero, one, one]);
        const gap = await withInput(null);
        assert.notDeepEqual(gap, zero);
        for (const value of ['', ' ', Float32Array.of(NaN)]) assert.deepEqual(await withInput(value), gap);
      });

      it('trains through gaps, and holds a record with one', async () => {
        const gappy = rows.map((row, i) => (i % 20 ? row : { ...row, [input]: [null, '', NaN][i % 3] }));
        assert.equal((await train(flow.gaps, { payload: gappy })).learnable, true);
        for (const gap of [null, '', NaN, ...(needsEveryField ? [] : [undefined])]) {
          const answer = await flow.gaps({ payload: { ...record, [input]: gap } });
          assert.deepEqual([answer.port, reasonCodes(answer)], [2, ['missing-input']]);
        }
      });
    }

    it('makes the same model from the same seed, whatever form the data comes in', async () => {
      for (const msg of sameRows) {
        await train(flow.twin, msg);
        assert.deepEqual(await ask(flow.twin), expected);
      }
    });

    it('gives the same answers after export and import, in a node and in a script', async () => {
      const { payload } = await flow.trained({ command: 'export' });
      for (let again = 0; again < 2; again++)
        assert.equal((await flow.importer({ command: 'import', payload })).payload.version, 1);
      assert.deepEqual(await ask(flow.importer), expected);
      const model = await TrainedModel.load(payload);
      assert.deepEqual(answerOf(await model.predict(record)), expected);
      assert.deepEqual(model.save(), payload);

      const altered = (from, to) => Buffer.from(payload.toString().replace(from, to));
      await refuses(flow.importer({ command: 'import', payload: payload.subarray(0, -9) }), 'bad-model', /damaged/);
      await refuses(
        flow.importer({ command: 'import', payload: altered('model 1', 'model 2') }),
        'bad-model',
        /format 2/,
      );
      await refuses(flow.importer({ command: 'import', payload: Buffer.from('<html>') }), 'bad-model', /not a model/);
      assert.deepEqual(await ask(flow.importer), expected);
    });

    it('takes its data from one property, and puts its answer in another', async () => {
      const answer = await flow.elsewhere({ command: 'predict', payload: 'kept', data: { part: record }, reset: true });
      assert.equal(answer.payload, 'kept');
      assert.deepEqual(answerOf({ ...answer, payload: answer.result }), expected);
    });

    it('lets no import undo a newer model or a rollback', async () => {
      const exported = async (payload) => {
        await train(flow.publisher, { payload });
        return (await flow.publisher({ command: 'export' })).payload;
      };
      const [older, newer] = [await exported(otherRows), await exported(rows)];
      const takesOver = async (payload) => (await flow.subscriber({ command: 'import', payload })).payload.active;
      assert.deepEqual([await takesOver(newer), await takesOver(older)], [true, false]);
      assert.deepEqual(await ask(flow.subscriber), expected);
      await flow.subscriber({ command: 'activate', payload: 2 });
      assert.equal(await takesOver(newer), false);
    });

    it('trains on the records that learn gathered', async () => {
      const learned = rows.map((payload) => flow.learner({ command: 'learn', payload }));
      assert.equal((await train(flow.learner, { payload: Date.now() })).rows.used, rows.length);
      assert.ok((await Promise.all(learned)).every(({ port }) => port === 3));
    });

    it('lists versions and rolls back', async () => {
      await train(flow.versioned, { payload: rows });
      await train(flow.versioned, { payload: otherRows });
      assert.notDeepEqual(await ask(flow.versioned), expected);
      await flow.versioned({ command: 'activate', payload: '1' });
      const { payload } = await flow.versioned({ command: 'versions' });
      assert.deepEqual(
        payload.map(({ version, active }) => [version, active]),
        [
          [1, true],
          [2, false],
        ],
      );
      assert.deepEqual(await ask(flow.versioned), expected);
      await refuses(flow.versioned({ command: 'activate', payload: 7 }), 'no-model', /1, 2/);
    });

    it('gives the same answers after a restart, and to every node that names the model', async () => {
      const { trained, other } = await deploy(
        { trained: { type }, other: { type, model: 'trained' } },
        { folder: flow.folder },
      );
      assert.deepEqual([await ask(trained), await ask(other)], [expected, expected]);
    });

    it('takes __proto__ and constructor for names like any other', async () => {
      const plain = input
        ? withStandIns({ type, ...config }, rows.slice(0, 40), record)
        : await picturesWithStandIns({ type, ...config });
      const odd = input
        ? withInheritedNames(plain)
        : {
            config: withInheritedNames(plain.config),
            rows: plain.rows.map((row) => ({ ...row, label: STAND_INS[row.label] })),
          };
      // Off a tab, Node-RED would take them for config nodes, and 'constructor' for the id of another.
      const onTab = { z: 'tab', x: 0, y: 0 };
      const nodes = await deploy({
        tab: { type: 'tab' },
        plain: { ...plain.config, ...onTab },
        odd: { ...odd.config, ...onTab },
      });
      async function life(node, given) {
        const { learnable, rows: counts } = await train(node, { payload: given.rows });
        const { port, payload, details } = await node({
          command: 'predict',
          payload: given.record ?? given.rows.at(-1).picture,
        });
        const { payload: figures } = await node({ command: 'evaluate', payload: given.rows });
        const learned = await node({ command: 'learn', payload: given.rows.at(-1) });
        return { learned: learned.port, learnable, counts, port, payload, details, figures: { ...figures, model: 0 } };
      }
      const [usual, actual] = await Promise.all([life(nodes.plain, plain), life(nodes.odd, odd)]);
      assert.doesNotMatch(JSON.stringify(actual.details.reasons), /never saw|no past part has/);
      assert.match(JSON.stringify(usual), /__proto_x/);
      assert.deepEqual(JSON.parse(JSON.stringify(actual)), withInheritedNames(usual));
    });
  });
}
