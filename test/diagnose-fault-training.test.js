// Reading recordings, validation and the stack, on simulated signals.
const assert = require('node:assert/strict');
const { mkdirSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const fc = require('fast-check');
const { toCsv } = require('../demo/lathe');
const { recordings, spindle } = require('../demo/spindle');
const { TrainedModel } = require('../dist/lib');
const { seededRandom } = require('../dist/lib/random');
const { mean } = require('../dist/lib/statistics');
const { splitWindows } = require('../dist/lib/tasks/diagnose-fault/folds');
const { cutWindows, thinned, withoutRareClasses } = require('../dist/lib/tasks/diagnose-fault/windows');
const { assertClose } = require('./support/assertions');
const { freshFolder } = require('./support/folders');

const train = (source, config) => TrainedModel.train('diagnose-fault', source, { threads: 1, epochs: 2, ...config });
const reportOf = async (source, config) => (await train(source, config)).report;
const codesOf = ({ reasons }) => reasons.map(({ code }) => code);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function folderOf(files) {
  const folder = freshFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return { filename: folder };
}

describe('diagnose-fault training', () => {
  const rows = recordings({ normal: 4, bearing: 4 });

  it('gives the paper its two members, their scores and the out-of-bag curve', async () => {
    const model = await train(recordings({ normal: 5, unbalance: 5, bearing: 5 }), {
      method: 'paper',
      window: 64,
      epochs: 12,
    });
    const { members, stack, outOfBag, losses, learnable } = model.report;
    assert.deepEqual(
      members.map(({ name, status }) => `${name} ${status}`),
      ['forest kept', 'cnn kept'],
    );
    for (const { accuracy, perClass, confusion } of [...members, stack]) {
      assert.deepEqual(Object.keys(perClass[0]), ['label', 'count', 'precision', 'recall', 'f1']);
      assertClose((confusion[0][0] + confusion[1][1] + confusion[2][2]) / 465, accuracy, 1e-9);
    }
    assert.ok(learnable && stack.accuracy > 0.95 && losses.length === 12 && losses[11] < losses[0] / 5);
    assert.ok(outOfBag.at(-1).trees === 150 && outOfBag.at(-1).score > outOfBag[0].score);
    const window = spindle({ seed: 5 })(64, 'bearing');
    const portable = await TrainedModel.load(model.save(), { engine: 'onnxruntime-web' });
    const [native, other] = [await model.predict(window), await portable.predict(window)];
    assert.equal(native.value.label, 'bearing');
    assertClose(other.value.confidence, native.value.confidence, 1e-4);
  });

  it('stops at a flawless cheap member, and keeps a dearer one that sees what the cheap ones cannot', async () => {
    const easy = await reportOf(recordings({ normal: 6, bearing: 6 }, { severity: 4 }), { window: 256 });
    assert.deepEqual(
      easy.members.map(({ status }) => status),
      ['kept', 'dropped', 'not tried', 'not tried', 'not tried'],
    );
    // A ramp and its mirror image have the same spectrum, and they lie anywhere in the window.
    const random = seededRandom(1);
    const ramps = times(120, (run) => {
      const phase = 12 * random();
      const ramp = (i) => (run % 2 ? 1 : -1) * (((i + phase) % 12) / 12 - 0.5);
      return times(32, (i) => ({ run, label: run % 2 ? 'ok' : 'stuck', force: ramp(i) + 1.2 * random() }));
    });
    const { window, members, stack } = await reportOf(ramps.flat());
    const byName = Object.fromEntries(members.map((member) => [member.name, member]));
    assert.deepEqual([window, byName.spectrum.status, byName.kernels.status], [32, 'dropped', 'kept']);
    assert.ok(byName.spectrum.accuracy < 0.65 && stack.accuracy > 0.8);
  });

  it('gives up the network where its first fold is clearly behind', async () => {
    const { members } = await reportOf(recordings({ normal: 8, bearing: 8 }, { severity: 0.2 }), {
      window: 256,
      epochs: 1,
    });
    assert.deepEqual(members.at(-1), { name: 'cnn', status: 'given up' });
  });

  it('never puts a sample, or a run that can be kept whole, on both sides of a split', () => {
    const stretch = fc.record({
      length: fc.integer({ min: 1, max: 150 }),
      label: fc.constantFrom('a', 'b', 'c'),
      run: fc.nat(5),
    });
    const cases = [
      fc.array(stretch, { minLength: 1, maxLength: 12 }),
      fc.integer({ min: 1, max: 12 }),
      fc.integer({ min: 1, max: 14 }),
    ];
    const property = fc.property(...cases, (parts, length, stride) => {
      const stretches = parts.map((each, i) => ({
        ...each,
        start: parts.slice(0, i).reduce((at, p) => at + p.length, 0),
      }));
      const windows = withoutRareClasses(cutWindows({ stretches }, length, stride), length, true);
      const { folds, splitByTime } = splitWindows(windows, length, true);
      assert.equal(new Set(folds.flatMap(({ heldOut }) => [...heldOut])).size, windows.length);
      for (const { heldOut, learnsFrom } of folds) {
        const seen = Array.from(learnsFrom, (i) => windows[i]);
        for (const { start, run, label } of Array.from(heldOut, (i) => windows[i])) {
          const byTime = (name) => splitByTime.includes(name);
          assert.ok(seen.some((other) => other.label === label));
          assert.ok(seen.every((other) => Math.abs(other.start - start) >= length));
          assert.ok(byTime(label) || seen.every((other) => other.run !== run || byTime(other.label)));
        }
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('finds nothing in noise with arbitrary labels, though windows overlap and each run has a level of its own', async () => {
    const random = seededRandom(1);
    const noise = times(20, (run) => {
      const level = random();
      return times(64, () => ({ run, label: run % 2 ? 'ok' : 'worn', load: level + 0.05 * random(), hum: random() }));
    });
    for (const method of ['auto', 'paper']) {
      const model = await train(noise.flat(), { method, window: 8, stride: 2 });
      assert.ok(!model.report.learnable && model.report.members.every(({ accuracy }) => accuracy < 0.75));
      assert.equal(codesOf(await model.predict(noise[1].slice(0, 8)))[0], 'not-learnable');
    }
  });

  it('splits a lone recording by time, and says that the score is optimistic', async () => {
    const report = await reportOf(recordings({ normal: 3, bearing: 1 }, { length: 2048 }), { window: 256 });
    assert.deepEqual([report.learnable, report.optimistic], [true, true]);
    assert.match(report.summary, /optimistic: one recording holds nearly all of 'bearing',/);
  });

  it('learns from healthy data alone to flag departures', async () => {
    const unlabelled = recordings({ normal: 10 }, { length: 2048 }).map(({ run, vibration, current }) => ({
      run,
      vibration,
      current,
    }));
    const model = await train(unlabelled, { window: 256 });
    const later = recordings({ normal: 20, unbalance: 2, bearing: 2, chatter: 2, belt: 2 }, { seed: 2, severity: 0.5 });
    const { healthyStopped, faultsPassed } = await model.evaluate(later);
    assert.ok(
      model.report.learnable && healthyStopped < 0.03 && faultsPassed < 0.05,
      `${healthyStopped}, ${faultsPassed}`,
    );
    assert.equal((await reportOf(unlabelled.slice(0, 2048), { window: 256 })).learnable, false);
  });

  it('gives probabilities that come true, and holds what fits a rare fault best', async () => {
    const random = seededRandom(3);
    const parts = (count) =>
      times(count, () => {
        const worn = random() < 0.15;
        return { label: worn ? 'worn' : 'ok', force: random() + random() + random() + 0.8 * worn, speed: random() };
      });
    const model = await train(parts(1500));
    const answers = [];
    for (const part of parts(3000)) answers.push({ ...(await model.predict(part)), worn: part.label === 'worn' });
    for (const [low, high] of [
      [0, 0.1],
      [0.1, 0.4],
      [0.4, 1],
    ]) {
      const some = answers.filter(({ value }) => value.probabilities.worn >= low && value.probabilities.worn < high);
      assertClose(mean(some.map(({ worn }) => +worn)), mean(some.map(({ value }) => value.probabilities.worn)), 0.06);
    }
    const doubtful = await model.predict({ force: 2.05, speed: 0.5 });
    assert.deepEqual([model.report.window, doubtful.value.label, codesOf(doubtful)], [1, 'ok', ['unsure']]);
  });

  it('takes categories among the features, and names one that it never saw', async () => {
    const random = seededRandom(1);
    const parts = times(200, (i) => ({ material: ['steel', 'brass'][i % 2], force: random() })).map((part) => ({
      ...part,
      label: part.material === 'brass' && part.force > 0.5 ? 'jam' : 'ok',
    }));
    const model = await train(parts, { inputs: ['material', 'force'] });
    const labelOf = async (material) => (await model.predict({ material, force: 0.8 })).value.label;
    assert.deepEqual([await labelOf('steel'), await labelOf('brass')], ['ok', 'jam']);
    assert.match((await model.predict({ material: 'wax', force: 0.8 })).reasons[0].message, /'material' is 'wax'/);
  });

  it('makes the same model from a folder, and from tables as people keep them', async () => {
    const window = spindle({ seed: 9 })(256, 'bearing');
    const answerOf = async (source) => (await (await train(source, { window: 256 })).predict(window)).value.confidence;
    const runs = times(8, (i) => rows.filter(({ run }) => run === i + 1));
    const files = runs.map((own, i) => [
      `${i < 4 ? 'Healthy' : 'worn bearing'}/take ${i + 8}.csv`,
      toCsv(own.map(({ vibration, current }, sample) => ({ sample, vibration, current }))),
    ]);
    const expected = await answerOf(rows);
    for (const source of [
      folderOf({ ...Object.fromEntries(files), 'README.txt': 'Spindle 4', 'Healthy/.DS_Store': '' }),
      times(1024, (i) => runs.map((own) => own[i])).flat(),
      runs.flatMap((own) => own.map((row, i) => ({ ...row, Time: i / 4000 })).reverse()),
      rows.map(({ label, ...row }, i) => ({ row: i, ...row, Label: i % 3 ? label.toUpperCase() : label, note: label })),
    ]) {
      assertClose(await answerOf(source), expected, 1e-6);
    }
  });

  it('lets no window cross a change of label or a gap in time, and accounts for every row', async () => {
    const log = rows.map((row, i) => ({ ...row, time: i < 300 ? i : i + 50 }));
    for (let i = 1024; i < 1124; i++) log[i].label = null;
    for (let i = 2048; i < 2200; i++) log[i].current = null;
    for (let i = 7936; i < 8192; i++) log[i].label = 'baering';
    const report = await reportOf(log, { window: 256, stride: 256 });
    assert.deepEqual(report.rows.skipped, [
      { reason: 'no label, run or time', count: 100 },
      { reason: 'in no whole window', count: 256 + 156 },
      { reason: 'too many gaps', count: 256 },
      { reason: 'too little of its class', count: 256 },
    ]);
    assert.match(report.summary, /too little of 'baering'/);
  });

  it('thins a long healthy log, and keeps every window of a rare fault', () => {
    const windows = times(50_000, (start) => ({ start, label: start % 1000 ? 'ok' : 'crash', run: 0 }));
    const kept = thinned(windows, { channels: 2, length: 64 });
    assert.deepEqual([kept.length, kept.filter(({ label }) => label === 'crash').length], [4000, 50]);
  });

  it('passes nothing until it knows which class is healthy', async () => {
    const coded = rows.map((row) => ({ ...row, label: Number(row.label === 'bearing') }));
    const model = await train(coded, { window: 256 });
    const window = spindle({ seed: 7 })(256);
    assert.deepEqual(codesOf(await model.predict(window)), ['no-healthy-class']);
    assert.deepEqual(codesOf(await (await TrainedModel.load(model.save(), { healthy: [0] })).predict(window)), []);
  });

  it('refuses data that it would misread, and says what to do', async () => {
    const faulty = rows.filter(({ label }) => label === 'bearing');
    for (const [source, config, message] of [
      [rows.map(({ label, ...row }) => ({ ...row, Zustand: label })), {}, /setting label; 'Zustand'/],
      [rows, { healthy: 'fine' }, /'fine', but the classes are 'normal', 'bearing'/],
      [faulty, {}, /only class with enough data is 'bearing'/],
      [rows, { window: 2000 }, /2000 samples, but no run has more than 1024/],
      [rows, { alarmCount: 3, alarmWindows: 2 }, /alarmWindows must be a whole number of at least 3/],
      [folderOf({ 'bearing.csv': 'a\n1\n' }), {}, /bearing\.csv: It has no class/],
      [folderOf({ 'ok/1.csv': 'a,b\n1,2\n', 'worn/2.csv': 'a\n1\n' }), {}, /2\.csv: The table has no column 'b'/],
    ]) {
      await assert.rejects(train(source, config), { message });
    }
  });
});
