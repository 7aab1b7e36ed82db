const assert = require('node:assert/strict');
const { assertClose, reasonCodes } = require('./support/assertions');
const { linearRows, warmUp, warmUps } = require('./support/data');
const { TestMachine, trainedBytes } = require('./support/machine');

const MINUTE = 60_000;
const HISTORY = { inputs: ['temp'], targets: ['size'], group: 'run', time: 'minute', history: true };

describe('compensate: runs and retraining', () => {
  const day = warmUp({ run: 50 });
  let bytes, machine;
  before(async () => (bytes = await trainedBytes(warmUps(8), HISTORY)));
  afterEach(() => machine.close());

  async function start(config, model = bytes) {
    machine = new TestMachine({ ...HISTORY, ...config });
    await machine.import(model);
  }

  /** Sends the rows two minutes apart, and gives the last answer. */
  async function play(rows) {
    let answer;
    for (const { temp, minute } of rows) {
      machine.now += 2 * MINUTE;
      answer = await machine.predict({ temp, minute });
    }
    return answer;
  }

  function assertRight(answer, { size }) {
    assert.deepEqual([answer.port, reasonCodes(answer)], [1, []]);
    assertClose(answer.details.predicted.size, size, 0.7);
  }

  it("keeps the run's history over a restart", async () => {
    await start();
    await play(day.slice(0, 60));
    machine = await machine.restart();
    assertRight(await play([day[62]]), day[62]);
  });

  it('keeps it over a change to a model with other lags', async () => {
    await start({ takeOver: true });
    await play(day.slice(0, 60));
    await machine.import(await trainedBytes(warmUps(8, { minutes: 200 }), HISTORY));
    assertRight(await play([day[60]]), day[60]);
  });

  it('does not take a cold Monday for a warm Friday', async () => {
    await start();
    const friday = await play(day);
    machine = await machine.restart();
    machine.now += 3 * 24 * 60 * MINUTE;
    const monday = { temp: day[0].temp + 2, minute: 0, size: 0 };
    const answer = await play([monday]);
    assertRight(answer, monday);
    assertClose(
      friday.payload.size - answer.payload.size,
      (await machine.send('info')).payload.limits.size.maxStep,
      1e-9,
    );
  });

  it('asks a person when history has expired but the machine is still warm', async () => {
    await start();
    await play(day);
    machine.now += 300 * MINUTE;
    assert.deepEqual(reasonCodes(await play([{ ...day.at(-1), minute: 540 }])), ['needs-approval']);
  });

  it('starts a run on reset, with or without a record', async () => {
    await start();
    await play(day);
    assertRight(await machine.predict(day[0], { reset: true }), day[0]);
    await play(day.slice(1, 9));
    assert.equal(await machine.predict(undefined, { reset: true }), undefined);
    assertRight(await play([day[0]]), day[0]);
  });

  it('holds a record whose time is missing or has not moved on', async () => {
    await start();
    await play(day.slice(0, 30));
    for (const row of [day[29], day[3]]) assert.deepEqual(reasonCodes(await play([row])), ['stale-input']);
    assert.deepEqual(reasonCodes(await play([{ temp: day[30].temp }])), ['missing-input']);
    assertRight(await play([day[30]]), day[30]);
  });

  it('keeps an unplugged sensor out of the history', async () => {
    await start();
    await play(day.slice(0, 50));
    assert.deepEqual(reasonCodes(await play(day.slice(50, 55).map((row) => ({ ...row, temp: 3276.7 })))), [
      'out-of-range',
    ]);
    assertRight(await play([day[55]]), day[55]);
  });

  it("holds while a sensor's rise is unknown, because it missed the start", async () => {
    await start();
    await play(day.slice(0, 20).map((row) => ({ ...row, temp: null })));
    assert.deepEqual(reasonCodes(await play([day[20]])), ['history-incomplete']);
  });

  it('uses the time of arrival where the log had dates, and holds an old date', async () => {
    const dated = warmUps(8).map((row) => ({ ...row, minute: new Date(Date.UTC(2026, 0, row.run, 8, row.minute)) }));
    await start({}, await trainedBytes(dated, HISTORY));
    assertRight(await play(day.slice(0, 60).map(({ temp }) => ({ temp }))), day[59]);
    assert.deepEqual(reasonCodes(await play([{ ...day[60], minute: new Date(machine.now + 1).toISOString() }])), [
      'stale-input',
    ]);
  });

  describe('in a closed loop', () => {
    const LOOP = { meaning: 'error', scale: 0.001, convert: 'radius-to-diameter', takeOver: true };
    const PER_OFFSET = 500;

    /** One day under compensation: the gauge sees only what the offset in force leaves. */
    async function runDay(run, onGauge) {
      let offset = (await machine.send('info')).payload.offsets.size;
      let squares = 0;
      const rows = warmUp({ run });
      for (const [i, { temp, minute, size }] of rows.entries()) {
        machine.now += 2 * MINUTE;
        const answer = await machine.predict({ temp, minute }, { reset: i === 0 });
        if (answer.port === 1) offset = answer.payload.size;
        const gauged = size + offset * PER_OFFSET;
        await onGauge({ run, temp, minute, size: gauged }, offset);
        if (minute >= 60) squares += gauged ** 2;
      }
      return Math.sqrt(squares / rows.length);
    }

    it('stays right through two retrainings on what learn gathered', async () => {
      await start(LOOP);
      const gaugeSome = ({ minute, temp, size }) => minute % 6 === 4 && machine.send('learn', { minute, temp, size });
      for (const round of [1, 2]) {
        for (let i = 0; i < 5; i++) await runDay(10 * round + i, gaugeSome);
        const report = await machine.train();
        assert.deepEqual([report.active, report.runs], [true, 5 * round]);
        const left = await runDay(99, () => {});
        assert.ok(left < 0.6, `${left} is left of an error of about 20`);
      }
    });

    it('stays right through two retrainings on a log with the applied offset, and refuses one without', async () => {
      await start(LOOP);
      for (const round of [1, 2]) {
        const log = [];
        for (let i = 0; i < 6; i++)
          await runDay(10 * round + i, (row, offset) => log.push({ ...row, 'size applied': offset }));
        const without = log.map(({ run, temp, minute, size }) => ({ run, temp, minute, size }));
        for (const rows of [without, [...warmUps(6), ...without]]) {
          await assert.rejects(machine.train(rows), { code: 'refused', message: /'size applied'/ });
        }
        assert.equal((await machine.train(log)).active, true);
        const left = await runDay(99, () => {});
        assert.ok(left < 0.6, `${left} is left of an error of about 20`);
      }
      assert.equal((await machine.train(warmUps(6))).active, true);
    });

    it("counts a record's own applied offset before the present one", async () => {
      const columns = { inputs: ['temp', 'load'], time: '', history: false, group: '' };
      await start({ ...columns, meaning: 'error' }, await trainedBytes(linearRows(), { ...HISTORY, ...columns }));
      const { size: offset } = (await machine.predict({ temp: 30, load: 5 })).payload;
      const learn = async (more) =>
        (await machine.send('learn', { temp: 30, load: 5, size: 1, ...more })).payload.learned.size;
      assert.deepEqual([await learn(), await learn({ 'size applied': -3 })], [1 - offset, 4]);
      await assert.rejects(learn({ size: null }), /needs a value for one of the targets/);
      await assert.rejects(learn({ temp: 'hot' }), /'temp' must be a number/);
    });
  });
});
