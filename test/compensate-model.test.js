const assert = require('node:assert/strict');
const { TrainedModel } = require('../dist/lib');
const { seededRandom } = require('../dist/lib/random');
const { runJob } = require('../dist/lib/service/run-job');
const { contiguousFolds } = require('../dist/lib/validation/folds');
const { assertClose } = require('./support/assertions');
const { linearRows, noiseRows, warmUp, warmUps } = require('./support/data');
const { TestMachine } = require('./support/machine');

const train = (rows, config) => TrainedModel.train('compensate', rows, { targets: ['size'], threads: 1, ...config });
const errorOn = async (model, rows) => (await model.evaluate(rows)).targets[0].rmse;
const sizeFor = async (model, record, options) => (await model.predict(record, options)).value.size;
const HISTORY = { inputs: ['temp'], group: 'run', time: 'minute', history: true };

describe('compensate: learning', () => {
  it('learns a line, with intervals that cover about nine in ten', async () => {
    const model = await train(linearRows({ count: 400 }));
    const [{ rmse, coverage, baseline }] = (await model.evaluate(linearRows({ count: 1000, seed: 9 }))).targets;
    assert.ok(rmse < 0.07 && baseline.rmse > 10, `${rmse} against ${baseline.rmse}`);
    assertClose(coverage, 0.9, 0.05);
  });

  it('takes the forest or the network where no line fits', async () => {
    const bent = (seed) =>
      linearRows({ count: 500, seed }).map((row) => ({ ...row, size: (row.temp - 30) * (row.load - 5) }));
    const model = await train(bent(1));
    assert.ok((await errorOn(model, bent(2))) < 1.5);
    const r2 = (kind) => model.report.targets[0].candidates.find(({ name }) => name.startsWith(kind)).r2;
    assert.deepEqual([r2('ridge') < 0.1, r2('forest') > 0.8, r2('network') > 0.95], [true, true, true]);
  });

  it('finds nothing in noise, nor between series that merely drift', async () => {
    for (const seed of [1, 2, 3]) {
      assert.equal((await train(noiseRows({ count: 30 * seed, seed }))).report.learnable, false);
      const random = seededRandom(seed);
      const walk = { a: 0, b: 0, c: 0, size: 0 };
      const step = () => Object.fromEntries(Object.keys(walk).map((name) => [name, (walk[name] += random() - 0.5)]));
      assert.equal((await train(Array.from({ length: 300 }, step))).report.learnable, false);
    }
  });

  it('moves only slightly when one of two twin sensors does', async () => {
    const random = seededRandom(5);
    const model = await train(linearRows().map((row) => ({ ...row, twin: row.temp + 1e-4 * random() })));
    const record = { temp: 30, twin: 30, load: 5 };
    assertClose(await sizeFor(model, { ...record, twin: 30.1 }), await sizeFor(model, record), 0.25);
  });

  it('fills and reports gaps, and takes a logged open circuit for one', async () => {
    const faults = [{ load: null }, { load: 3276.7 }, { size: null }, { size: 9999 }];
    const model = await train(linearRows({ count: 200 }).map((row, i) => ({ ...row, ...faults[i % 50] })));
    assert.deepEqual(
      model.report.repairs,
      ['load', 'size'].map((column) => ({ column, gaps: 4, wild: 4 })),
    );
    assert.deepEqual([model.report.rows.used, model.report.rows.skipped[0].count], [192, 8]);
    assertClose(await sizeFor(model, { temp: 30, load: 5 }), 20, 0.1);
    assert.equal((await model.predict({ temp: 30, load: 3276.7 })).reasons[0].code, 'out-of-range');
  });

  it('learns categories, and answers an unseen one with its reason', async () => {
    const rows = linearRows().map((row, i) => ({
      ...row,
      material: i % 2 ? 'steel' : 'brass',
      size: row.size + (i % 2) * 10,
    }));
    const model = await train(rows);
    assertClose(await sizeFor(model, { temp: 30, load: 5, material: 'steel' }), 30, 0.2);
    const { value, reasons } = await model.predict({ temp: 30, load: 5, material: 'titanium' });
    assertClose(value.size, 25, 1);
    assert.deepEqual(reasons, [
      { code: 'unseen-category', message: "'material' is 'titanium', which training never saw." },
    ]);
  });

  it('gives no weight to an input that never varied', async () => {
    const rows = linearRows().map((row) => ({ ...row, rpm: 3000 }));
    const model = await train(rows, { method: 'paper', epochs: 5 });
    const at = (rpm) => sizeFor(model, { temp: 30, load: 5, rpm });
    assert.equal(await at(3100), await at(3000));
    assert.equal((await model.predict({ temp: 30, load: 5, rpm: 4000 })).reasons[0].code, 'out-of-range');
  });

  it('never divides a group, and never bridges a block of a drifting log', () => {
    const groups = Int32Array.from({ length: 130 }, (_, row) => Math.floor(row / 10));
    const { ofRow, learnsFrom } = contiguousFolds(130, groups, true);
    assert.ok(ofRow.every((fold, row) => fold === ofRow[row - (row % 10)] && fold >= (ofRow[row - 1] ?? 0)));
    assert.deepEqual(learnsFrom, [
      [1, 2, 3, 4, 5],
      [2, 3, 4, 5],
      [3, 4, 5],
      [0, 1, 2],
      [0, 1, 2, 3],
      [0, 1, 2, 3, 4],
    ]);
  });

  describe('with history', () => {
    let model;
    before(async () => (model = await train(warmUps(8), HISTORY)));

    it('is far better than without', async () => {
      const plain = await train(warmUps(8), { ...HISTORY, history: false });
      const [withHistory, without] = [
        await errorOn(model, warmUp({ run: 50 })),
        await errorOn(plain, warmUp({ run: 50 })),
      ];
      assert.ok(withHistory < 0.3 && without > 4, `${withHistory} against ${without}`);
    });

    it('is right when records come faster or slower than in training', async () => {
      for (const every of [0.25, 2, 5]) {
        for (const [i, { size, ...record }] of warmUp({ run: 50, every }).entries()) {
          assertClose(await sizeFor(model, record, { reset: i === 0 }), size, 0.6);
        }
      }
    });

    it('learns the same from rows in any order, and finds the runs of a log without groups', async () => {
      const dated = warmUps(8).map(({ run, minute, ...row }) => ({
        ...row,
        at: new Date(Date.UTC(2026, 0, run, 8, minute)),
      }));
      const logs = [
        [dated.toReversed(), { ...HISTORY, group: '', time: 'at' }],
        [warmUps(8), { ...HISTORY, group: '' }],
        [warmUps(8).map((row, i) => ({ ...row, part: `P${i}` })), { ...HISTORY, group: 'part' }],
      ];
      for (const [rows, config] of logs) {
        const { report } = await train(rows, config);
        assert.deepEqual([report.runs, report.targets[0].rmse < 0.4], [8, true]);
      }
    });
  });

  describe("the paper's method", () => {
    const config = { inputs: ['temp', 'load'], targets: ['size'], method: 'paper', epochs: 15 };

    it('learns, and exports ONNX that plain ONNX Runtime runs on raw inputs', async () => {
      const machine = new TestMachine(config);
      const report = await machine.train(linearRows({ count: 200 }));
      assert.ok(report.targets[0].r2 > 0.98 && report.learningCurve.at(-1) < report.learningCurve[0] / 10);
      const { onnx, outputs } = await runJob(machine.spec, { command: 'export' });
      assert.deepEqual(outputs[0].details.onnx, { inputs: ['temp', 'load'], outputs: ['size'] });
      const ort = require('onnxruntime-web');
      ort.env.wasm.numThreads = 1;
      const session = await ort.InferenceSession.create(onnx);
      const { output0 } = await session.run({ input0: new ort.Tensor(Float32Array.of(33, 4), [1, 2]) });
      assertClose(output0.data[0], (await machine.predict({ temp: 33, load: 4 })).details.predicted.size, 1e-3);
      await machine.close();
    });

    it('does worse without scaling, as the paper found', async () => {
      const errors = [];
      for (const scaling of [true, false])
        errors.push((await train(linearRows(), { ...config, scaling })).report.targets[0].rmse);
      assert.ok(errors[0] < errors[1] / 2, errors.join(' against '));
    });
  });

  it('names a bad setting and its value', async () => {
    const faults = [
      [{ maxStep: 'fast' }, "The setting maxStep must be a number above 0; got the text 'fast'"],
      [{ offsets: [{ target: 'size', min: 5, max: 1 }] }, "The setting max of 'size' must be a number above 5; got 1"],
      [{ meaning: 'eror' }, /meaning must be one of 'correction', 'error'/],
      [{ targets: [] }, /Set targets.*'temp', 'load', 'size'/],
      [{ inputs: ['size'] }, /'size' is both an input and a target/],
    ];
    for (const [config, message] of faults)
      await assert.rejects(train(linearRows(), config), { code: 'bad-setting', message });
  });
});
