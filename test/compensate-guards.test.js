const assert = require('node:assert/strict');
const { readdirSync, readFileSync, statSync } = require('node:fs');
const { dirname, join } = require('node:path');
const fc = require('fast-check');
const { decodeModel, encodeModel } = require('../dist/lib/models/model-file');
const { assertClose, reasonCodes } = require('./support/assertions');
const { linearRows, noiseRows } = require('./support/data');
const { TestMachine, trainedBytes } = require('./support/machine');

const COLUMNS = { inputs: ['temp', 'load'], targets: ['size'] };
const LOOSE = { min: -200, max: 200, maxStep: 200, deadBand: 0, approvalLimit: 200 };
const SECOND = 1000;

/** A record whose size the model predicts as `size`. */
const asking = (size) => ({ temp: 20 + size / 2, load: 5 });

describe('compensate: guards', () => {
  let bytes, steeper, unlearned, machine;
  before(async () => {
    bytes = await trainedBytes(linearRows(), COLUMNS);
    steeper = await trainedBytes(linearRows({ slope: 20 }), COLUMNS);
    unlearned = await trainedBytes(noiseRows(), COLUMNS);
  });
  afterEach(() => machine.close());

  async function start(config, model = bytes) {
    await machine?.close();
    machine = new TestMachine({ ...COLUMNS, ...config });
    await machine.import(model);
  }

  async function assertSends(record, offset, more) {
    const answer = await machine.predict(record, more);
    assert.deepEqual([answer.port, reasonCodes(answer)], [1, []]);
    assertClose(answer.payload.size, offset, 0.01 * Math.abs(offset) + 1e-9);
    return answer;
  }

  async function assertHolds(record, code, more) {
    const { offsets } = (await machine.send('info')).payload;
    const answer = await machine.predict(record, more);
    assert.deepEqual([answer.port, reasonCodes(answer), answer.payload], [2, [code], offsets]);
    assert.ok(Number.isFinite(answer.details.predicted.size));
    return answer;
  }

  const auditLines = async () =>
    readFileSync((await machine.send('info')).payload.auditLog, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));

  it('applies meaning, scale, radius or diameter, and gain', async () => {
    const cases = [
      [{}, 20],
      [{ meaning: 'error' }, -20],
      [{ meaning: 'error', scale: '0.001', convert: 'radius-to-diameter' }, -0.04],
      [{ convert: 'diameter-to-radius', gain: 0.8 }, 8],
      [{ gain: 0.5, offsets: [{ target: 'size', meaning: 'error', maxStep: '' }] }, -10],
    ];
    for (const [config, offset] of cases) {
      await start({ ...LOOSE, ...config });
      assertClose((await assertSends(asking(20), offset)).details.predicted.size, 20, 0.1);
    }
  });

  it('moves by at most a step, and not at all within the dead band', async () => {
    await start({ ...LOOSE, maxStep: 8, deadBand: 1 });
    for (const offset of [8, 16]) await assertSends(asking(20), offset);
    const { payload } = await assertSends(asking(20), 20);
    assert.deepEqual((await assertSends(asking(20.8), 20)).payload, payload);
    await assertSends(asking(21.5), 21.5);
  });

  it('holds an offset beyond its limits, rather than clamping it', async () => {
    await start({ ...LOOSE, max: 25 });
    await assertSends(asking(20), 20);
    await assertHolds(asking(30), 'beyond-limit');
  });

  it('holds for a missing, absurd or stale input', async () => {
    await start(LOOSE);
    await assertSends(asking(20), 20, { timestamp: machine.now - 50 * SECOND });
    await assertHolds({ load: 5 }, 'missing-input');
    for (const temp of [0, 3276.7]) await assertHolds({ temp, load: 5 }, 'out-of-range');
    for (const age of [70, -70])
      await assertHolds(asking(30), 'stale-input', { timestamp: new Date(machine.now - age * SECOND).toISOString() });
    await assertHolds(asking(30), 'stale-input', { receivedAt: machine.now - 70 * SECOND });
    await assertSends(asking(44), 44);
  });

  it('holds for a frozen sensor, but not for a setpoint', async () => {
    await start({ ...LOOSE, setpoints: ['load'] });
    for (let i = 0; i < 30; i++) await assertSends(asking(20), 20);
    assert.match((await assertHolds(asking(20), 'frozen-input')).details.reasons[0].message, /'temp' has stayed at 30/);
    await assertSends(asking(21), 21);
  });

  it('answers only on output 2 when the model learned nothing', async () => {
    await start(LOOSE, unlearned);
    await assertHolds(asking(20), 'not-learnable');
    assert.equal((await machine.import(bytes)).active, true);
    assert.equal((await machine.import(unlearned)).active, false);
    await assert.rejects(machine.send('activate', 1), /learned nothing/);
    await assertSends(asking(20), 20);
  });

  it('leaves the offset of a target that was not learned where it is', async () => {
    const noise = noiseRows();
    const targets = ['size', 'burr'];
    const rows = linearRows().map((row, i) => ({ ...row, burr: noise[i].size }));
    await start({ ...LOOSE, targets }, await trainedBytes(rows, { ...COLUMNS, targets }));
    assert.equal((await assertSends(asking(20), 20)).payload.burr, 0);
    machine = await machine.restart({ readBack: true });
    await machine.send('confirm', { size: 20, burr: 3 });
    assert.equal((await assertSends(asking(30), 30)).payload.burr, 3);
  });

  it('refuses limits for a target that the model lacks', async () => {
    await start({ offsets: [{ target: 'Size', max: 1 }] });
    await assert.rejects(machine.predict(asking(20)), { code: 'bad-setting', message: /'Size'.*'size'/ });
  });

  describe('approval', () => {
    async function jump() {
      await start({ ...LOOSE, maxStep: 8, approvalLimit: 10, approvalExpirySeconds: 60 });
      await assertSends(asking(5), 5);
      return (await assertHolds(asking(39), 'needs-approval')).details.approval.id;
    }

    it('lets a jump go, step by step, once its id is approved', async () => {
      const id = await jump();
      assert.equal((await assertHolds(asking(39.5), 'needs-approval')).details.approval.id, id);
      for (const wrong of [undefined, true, 'abc'])
        await assert.rejects(machine.send('approve', wrong), { code: 'refused' });
      assert.equal((await machine.send('approve', { id })).port, 3);
      for (const offset of [13, 21]) await assertSends(asking(39), offset);
      await assert.rejects(machine.send('approve', id), { code: 'refused' });
    });

    it('expires, before and after it is given', async () => {
      const id = await jump();
      machine.now += 61 * SECOND;
      await assert.rejects(machine.send('approve', id), /expired/);
      await machine.send('approve', (await assertHolds(asking(39), 'needs-approval')).details.approval.id);
      machine.now += 61 * SECOND;
      await assertHolds(asking(39), 'needs-approval');
    });

    it('covers only the jump that was shown', async () => {
      const id = await jump();
      await machine.send('approve', id);
      await assertHolds(asking(55), 'needs-approval');
    });

    it('is not needed once the spike has passed', async () => {
      await jump();
      await assertSends(asking(6), 6);
    });

    it('is not got round by a reset or a restart', async () => {
      await jump();
      await assertHolds(asking(55), 'needs-approval', { reset: true });
      machine = await machine.restart();
      await assertHolds(asking(55), 'needs-approval');
    });

    it('is needed to bring an offset inside limits that were tightened', async () => {
      await start(LOOSE);
      await assertSends(asking(30), 30);
      machine = await machine.restart({ max: 10, maxStep: 2 });
      await machine.send('approve', (await assertHolds(asking(9), 'needs-approval')).details.approval.id);
      await assertSends(asking(9), 10);
    });
  });

  describe('limits and new models', () => {
    const limits = async () => (await machine.send('info')).payload.limits.size;

    it("keeps the first model's limits, whatever is imported", async () => {
      await start({ takeOver: true });
      const first = await limits();
      assert.ok(first.min > -25 && first.max > 40 && first.max < 65 && first.maxStep <= 10, JSON.stringify(first));
      assert.equal((await machine.import(steeper)).active, true);
      machine = await machine.restart();
      assert.deepEqual(await limits(), first);
      await assertHolds(asking(20), 'beyond-limit');
    });

    it('turns proposed limits into the unit of the offset', async () => {
      await start({});
      const { min, max, maxStep } = await limits();
      machine = await machine.restart({ meaning: 'error', scale: 0.001, deadBand: 0.0005 });
      const now = await limits();
      assertClose(
        [now.min, now.max, now.maxStep, now.deadBand],
        [-max / 1000, -min / 1000, maxStep / 1000, 0.0005],
        1e-12,
      );
    });

    it('lets a replacement wait for approve, across a restart', async () => {
      await start(LOOSE);
      const report = await machine.import(steeper);
      assert.deepEqual([report.active, report.approval], [false, { id: 'version-2' }]);
      machine = await machine.restart();
      await assertSends(asking(10), 10);
      await assert.rejects(machine.send('approve', 'version-3'), { code: 'refused' });
      await machine.send('approve', report.approval);
      assert.equal((await assertSends(asking(10), 100)).details.version, 2);
    });
  });

  it('sends nothing in shadow mode, and leaves it from where the machine really is', async () => {
    await start({ ...LOOSE, maxStep: 8, shadow: true });
    for (const size of [8, 16]) assert.deepEqual((await assertHolds(asking(30), 'shadow')).details.wouldSend, { size });
    assert.deepEqual(
      (await auditLines()).map(({ event }) => event),
      ['shadow', 'shadow'],
    );
    machine = await machine.restart({ shadow: false });
    await assertSends(asking(30), 8);
  });

  describe('read-back', () => {
    const confirm = (size) => machine.send('confirm', { size });

    it('waits for a first reading, and steps from what the PLC holds', async () => {
      await start({ ...LOOSE, maxStep: 5, readBack: true });
      await assertHolds(asking(30), 'no-read-back');
      assert.equal((await confirm(12)).port, 3);
      await assertSends(asking(30), 17);
      assert.equal((await confirm('17.0')).port, 3);
      await assertSends(asking(30), 22);
    });

    it('does not step from an old reading once the read-back has no value', async () => {
      await start({ ...LOOSE, maxStep: 5, readBack: true });
      await confirm(20);
      await assertSends(asking(30), 25);
      await assert.rejects(confirm(null), { code: 'bad-record' });
      await assertHolds(asking(30), 'no-read-back');
      await confirm(0);
      await assertSends(asking(30), 5);
    });

    it('flags a lost write, and does not apply it twice when resending', async () => {
      await start({ ...LOOSE, maxStep: 5, readBack: true });
      await confirm(0);
      await assertSends(asking(30), 5);
      const lost = await confirm(0);
      assert.deepEqual([lost.port, reasonCodes(lost)], [2, ['read-back-mismatch']]);
      assert.equal((await assertSends(asking(30), 5)).details.confirmed, false);
      await confirm(5);
      assert.equal((await assertSends(asking(30), 10)).details.confirmed, true);
    });

    it('flags silence once, and goes no further than one step', async () => {
      await start({ ...LOOSE, maxStep: 5, readBack: true });
      await confirm(0);
      await assertSends(asking(30), 5);
      machine.now += 29 * SECOND;
      assert.equal(await machine.send('wake'), undefined);
      await assertSends(asking(30), 5);
      machine.now += 2 * SECOND;
      assert.deepEqual(reasonCodes(await machine.send('wake')), ['unconfirmed']);
      assert.equal(await machine.send('wake'), undefined);
    });

    it('does not move the base while read-back is off', async () => {
      await start({ ...LOOSE, maxStep: 5 });
      await assertSends(asking(30), 5);
      assert.deepEqual(reasonCodes(await confirm(25)), ['read-back-mismatch']);
      await assertSends(asking(30), 10);
    });
  });

  describe('memory', () => {
    it('keeps the last offset over a restart, and over a crash', async () => {
      await start({ ...LOOSE, maxStep: 5 });
      await assertSends(asking(30), 5);
      machine = await machine.restart();
      await assertSends(asking(30), 10);
      machine = await machine.restart({ crash: true });
      await assertSends(asking(30), 15);
    });

    it('logs every offset with its inputs and version, within the size set', async () => {
      await start({ ...LOOSE, auditMegabytes: 0.01, setpoints: ['load'] });
      let answer;
      for (let i = 0; i < 200; i++) answer = await machine.predict({ ...asking(i / 10), password: 'not an input' });
      const { event, offsets, inputs, version, sequence } = (await auditLines()).at(-1);
      assert.deepEqual([event, offsets, inputs, version, sequence], ['sent', answer.payload, asking(19.9), 1, 200]);
      const folder = dirname((await machine.send('info')).payload.auditLog);
      const sizes = readdirSync(folder)
        .filter((name) => name.startsWith('audit'))
        .map((name) => statSync(join(folder, name)).size);
      assert.ok(sizes.length === 2 && sizes[0] + sizes[1] < 11_500, sizes.join());
    });
  });

  it('lets no sequence of messages put an offset beyond its limits or its step on output 1', async () => {
    const size = fc.oneof(fc.double({ min: -30, max: 70, noNaN: true }), fc.constantFrom(NaN, 1e300, -1e9));
    const message = fc.record({
      command: fc.constantFrom('predict', 'predict', 'predict', 'confirm', 'approve', 'restart', 'activate', 'retrain'),
      size,
      reset: fc.boolean(),
    });
    const limits = { min: -5, max: 30, maxStep: 4, approvalLimit: 12 };
    let [sent, trainedAt] = [0, Date.now()];
    const retrained = (model) => encodeModel({ ...decodeModel(model), trainedAt: new Date(++trainedAt).toISOString() });
    const check = async (readBack, messages) => {
      await start({ ...limits, readBack, takeOver: true });
      await machine.import(steeper);
      await machine.send('activate', 1);
      let [base, waiting] = [0, undefined];
      for (const { command, size, reset } of [{ command: 'confirm', size: 0 }, ...messages]) {
        if (command === 'restart') machine = await machine.restart();
        // A new version takes over in mid-run, and may ask for ten times as much.
        if (command === 'retrain') assert.ok((await machine.import(retrained(size > 60 ? steeper : bytes))).active);
        if (command === 'restart' || command === 'retrain') continue;
        const payloads = {
          predict: { ...asking(size), max: 999, maxStep: 999 },
          confirm: { size },
          approve: waiting,
          activate: size > 60 ? 2 : 1,
        };
        const answer = await machine
          .send(command, payloads[command], { reset })
          .catch((error) => assert.match(error.code, /^(refused|bad-record)$/));
        if (command === 'confirm' && answer && readBack) base = size;
        waiting = answer?.details?.approval?.id ?? waiting;
        if (answer?.port !== 1) continue;
        const offset = answer.payload.size;
        assert.ok(command === 'predict' && offset >= limits.min && offset <= limits.max, `${offset} was sent`);
        if (base >= limits.min && base <= limits.max)
          assert.ok(Math.abs(offset - base) <= limits.maxStep + 1e-9, `${base} to ${offset}`);
        if (!readBack) base = offset;
        sent++;
      }
    };
    await fc.assert(fc.asyncProperty(fc.boolean(), fc.array(message, { minLength: 20, maxLength: 40 }), check), {
      seed: 4,
      numRuns: 40,
    });
    assert.ok(sent > 50, `only ${sent} offsets were sent, which tests little`);
  });
});
