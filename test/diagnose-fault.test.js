// Live answers, on a simulated spindle.
const assert = require('node:assert/strict');
const { recordings, SAMPLE_RATE, samplesOf, spindle } = require('../demo/spindle');
const { assertClose, eventually, reasonCodes } = require('./support/assertions');
const { deploy, undeploy } = require('./support/flow');

const WINDOW = 256;
const signal = (condition, length = WINDOW, seed = 7) => spindle({ seed })(length, condition);
const part = (block, from, to) =>
  Object.fromEntries(Object.entries(block).map(([name, values]) => [name, values.slice(from, to)]));
const refuses = (promise, code, message) => assert.rejects(promise, { code, message, sent: [] });

describe('diagnose-fault', () => {
  let flow;
  let topics = 0;
  /** A machine of its own, as a function that sends a payload and gives every answer. */
  const machine = (node = flow.live) => {
    const topic = `machine ${++topics}`;
    return (payload, more) => node.all({ topic, payload, ...more });
  };
  const judge = async (payload, node) => (await machine(node)(payload))[0];
  const payloadsOf = (answers) => answers.map(({ payload }) => payload);

  before(async () => {
    const node = { type: 'diagnose-fault', model: 'spindle' };
    flow = await deploy({
      live: { ...node, window: WINDOW, stride: WINDOW, sampleRate: SAMPLE_RATE },
      sliding: { ...node, stride: 100 },
      sparse: { ...node, stride: 300 },
      steady: { ...node, alarmCount: 2, alarmWindows: 3 },
      strict: { ...node, listsAre: 'windows' },
      impatient: { ...node, maxPauseSeconds: 0.01 },
      lenient: { ...node, healthy: 'normal, unbalance' },
      clocked: { type: 'diagnose-fault', window: 32, stride: 32 },
      gatherer: { type: 'diagnose-fault', window: WINDOW },
    });
    await flow.live({
      command: 'train',
      payload: recordings({ normal: 8, unbalance: 4, bearing: 4 }, { length: 2048 }),
    });
  });
  after(undeploy);

  it('sends a healthy window to output 1, and names a fault on output 2', async () => {
    for (const [condition, port, reasons] of [
      ['normal', 1, []],
      ['unbalance', 2, ['fault']],
      ['bearing', 2, ['fault']],
    ]) {
      const answer = await judge(signal(condition));
      const { label, confidence, probabilities } = answer.payload;
      assert.deepEqual([label, answer.port, reasonCodes(answer)], [condition, port, reasons]);
      assert.ok(confidence > 0.9 && confidence < 1 && confidence === probabilities[label]);
      assertClose(probabilities.normal + probabilities.unbalance + probabilities.bearing, 1, 1e-9);
    }
    assert.equal((await judge(signal('unbalance'), flow.lenient)).port, 1);
  });

  it('names the channel and the band of a fault', async () => {
    for (const [condition, hertz] of [
      ['bearing', 1300],
      ['unbalance', 50],
    ]) {
      const { channels, bands } = (await judge(signal(condition))).details;
      assert.ok(channels[0].channel === 'vibration' && channels[0].share > 0.8);
      const band = bands.slice(0, 3).find(({ from, to }) => from <= hertz && hertz <= to);
      assert.deepEqual([band?.channel, band?.unit, band?.change], ['vibration', 'Hz', 'higher']);
    }
  });

  it('holds a signal unlike any class, and still gives its likeliest label', async () => {
    for (const [condition, clue] of [
      ['chatter', /'vibration' has a higher power at [67]\d\d to [67]\d\d Hz/],
      ['belt', /'current' has a higher/],
    ]) {
      const { port, payload, details } = await judge(signal(condition));
      assert.deepEqual([port, details.reasons[0].code], [2, 'unfamiliar']);
      assert.match(details.reasons[0].message, clue);
      assert.ok(payload.label in payload.probabilities && details.departure > 1);
    }
  });

  it('holds a dead sensor, a gap and an absurd value', async () => {
    const healthy = signal('normal');
    for (const [current, code] of [
      [healthy.current.map(() => 8), 'dead-sensor'],
      [healthy.current.map((value) => value / 1000), 'dead-sensor'],
      [healthy.current.with(9, null), 'missing-input'],
      [healthy.current.with(9, 1e300), 'unfamiliar'],
    ]) {
      const { port, payload, details } = await judge({ ...healthy, current });
      assert.deepEqual([port, details.reasons[0].code], [2, code]);
      assert.match(details.reasons[0].message, /'current'/);
      assert.ok(payload.confidence > 0);
    }
  });

  it('gives the same answer to a window, to blocks and to single samples, however they are written', async () => {
    const window = signal('bearing');
    const { payload } = await judge(window);
    const written = (convert) =>
      Object.fromEntries(Object.entries(window).map(([name, list]) => [name, convert(list)]));
    for (const messages of [
      [samplesOf(window)],
      samplesOf(window),
      [part(window, 0, 100), samplesOf(part(window, 100, 101)), part(window, 101)],
      [written((list) => Float64Array.from(list))],
      [{ ...written((list) => list.map(String)), note: 'extra' }],
    ]) {
      const send = machine();
      const answers = await Promise.all(messages.map((each) => send(each)));
      assert.deepEqual(payloadsOf(answers.flat()), [payload]);
      assert.equal(answers.at(-1).length, 1);
    }
  });

  it('answers at every stride of a long block, and once for each whole window', async () => {
    const block = signal('normal', 600);
    for (const [node, starts] of [
      [flow.sliding, [0, 100, 200, 300]],
      [flow.sparse, [0, 300]],
    ]) {
      const send = machine(node);
      const answers = [...(await send(part(block, 0, 270))), ...(await send(part(block, 270)))];
      const alone = machine(node);
      const expected = await Promise.all(starts.map((start) => alone(part(block, start, start + WINDOW))));
      assert.deepEqual(payloadsOf(answers), payloadsOf(expected.flat()));
    }
  });

  it('keeps machines apart, and resets one at a time', async () => {
    const [a, b, c] = [machine(), machine(), machine()];
    const [healthy, faulty] = [signal('normal'), signal('bearing')];
    await Promise.all([a(part(healthy, 0, 128)), b(part(faulty, 0, 128)), c(part(faulty, 0, 128))]);
    await c(undefined, { reset: true });
    assert.deepEqual(await c(part(faulty, 128)), []);
    await eventually(
      () => flow.live.node.status.calledWithMatch({ text: 'collecting: 128 of 256 samples' }),
      'a status',
    );
    const answers = [...(await a(part(healthy, 128))), ...(await b(part(faulty, 128)))];
    assert.deepEqual(payloadsOf(answers), payloadsOf([await judge(healthy), await judge(faulty)]));
  });

  it('restarts the window when a block is lost, time runs back, or messages pause', async () => {
    const block = signal('normal', 64);
    const answersAt = async (times) => {
      const send = machine();
      return (await Promise.all(times.map((timestamp) => send(block, { timestamp })))).map(({ length }) => length);
    };
    assert.deepEqual(await answersAt([0, 16, 33, 48]), [0, 0, 0, 1]);
    assert.deepEqual(await answersAt([0, 16, 48, 64, 80, 96]), [0, 0, 0, 0, 0, 1]);
    assert.deepEqual(await answersAt([100, 116, 0, 16, 32, 48]), [0, 0, 0, 0, 0, 1]);
    const send = machine(flow.impatient);
    await send(signal('normal', 200));
    await new Promise((resolve) => setTimeout(resolve, 30));
    assert.deepEqual(await send(block), []);
  });

  it('finds a gap by the time column, or by the pace of the timestamps', async () => {
    const at = (second) => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
    const log = recordings({ normal: 2 }).map((row, i) => ({ ...row, time: at(i) }));
    const { payload: report } = await flow.clocked({ command: 'train', payload: log });
    assert.deepEqual([report.sampleRate, report.inputs], [1, ['vibration', 'current']]);
    const samples = samplesOf(signal('normal', 60)).map((sample, i) => [sample, at(i < 20 ? i : i + 5)]);
    for (const write of [(sample, time) => [{ ...sample, time }], (sample, timestamp) => [sample, { timestamp }]]) {
      const send = machine(flow.clocked);
      const answers = await Promise.all(samples.map((each) => send(...write(...each))));
      assert.deepEqual(
        answers.flatMap(({ length }, i) => (length ? i : [])),
        [51],
      );
    }
    const timed = samples.map(([sample, time]) => ({ ...sample, time }));
    assert.deepEqual(await machine(flow.clocked)(timed.slice(0, 51)), []);
  });

  it('raises and clears an alarm only at 2 of the last 3 windows', async () => {
    const send = machine(flow.steady);
    const answers = [];
    for (const letter of 'BnnBnnBBnBnn') answers.push(...(await send(signal(letter === 'B' ? 'bearing' : 'normal'))));
    assert.equal(answers.map(({ port }) => port).join(''), '211111122211');
    assert.deepEqual(reasonCodes(answers[0]), ['unconfirmed']);
    assert.deepEqual([answers[3].payload.label, answers[3].details.alarm.latest.label], ['normal', 'bearing']);
    assert.deepEqual([answers[8].payload.label, reasonCodes(answers[8])], ['bearing', ['fault']]);
    const [dead] = await send({ ...signal('normal'), current: 0 });
    assert.deepEqual([dead.port, reasonCodes(dead)[0]], [2, 'dead-sensor']);
  });

  it('names a missing channel, a short window and text, and later windows are unaffected', async () => {
    const window = signal('bearing');
    const send = machine();
    const expected = payloadsOf(await send(window));
    const samples = samplesOf(window);
    for (const [payload, code, message] of [
      [{ vibration: window.vibration }, 'bad-record', /'current' is missing/],
      [samples.with(2, { current: 8 }), 'bad-record', /'vibration' is missing in sample 3/],
      [part(window, 0, 200), 'bad-record', /short: it has 200 samples, and the model needs 256/],
      [{ ...window, current: window.current.slice(1) }, 'bad-record', /'current' has 255 values/],
      [{ ...window, current: window.current.with(6, 'ERR') }, 'bad-value', /'current' in sample 7.*'ERR'/],
      [{ vibration: [], current: [] }, 'bad-record', /0 values/],
      [{ ...window, current: Buffer.alloc(WINDOW) }, 'bad-value', /'current'.*256 bytes/],
      [Buffer.from('vibration,current\n1,2'), 'bad-record', /an object with 'vibration'/],
    ]) {
      await refuses(send(payload), code, message);
      assert.deepEqual(payloadsOf(await send(window)), expected);
    }
    await refuses(machine(flow.strict)(part(window, 0, 200)), 'bad-record', /short/);
    const resetting = machine();
    await resetting(part(window, 0, 200), { reset: true });
    await refuses(resetting(part(window, 0, 200), { reset: true }), 'bad-record', /short/);
  });

  it('passes over a bad sample, but lets no window span a refused block', async () => {
    const window = signal('normal');
    for (const [bad, answers] of [
      [{ vibration: 'ERR', current: 8 }, 1],
      [{ vibration: [0, 'ERR'], current: [8, 8] }, 0],
    ]) {
      const send = machine();
      await send(part(window, 0, 128));
      await refuses(send(bad), 'bad-value', /'ERR'/);
      assert.equal((await send(part(window, 128))).length, answers);
    }
  });

  it('learns from the blocks of several machines at once', async () => {
    const sources = ['normal', 'bearing', 'normal', 'bearing'].map((label, i) => [
      label,
      spindle({ seed: i }),
      machine(flow.gatherer),
    ]);
    for (let block = 0; block < 8; block++) {
      await Promise.all(sources.map(([label, take, send]) => send(take(200, label), { command: 'learn', label })));
    }
    await refuses(flow.gatherer({ command: 'learn', payload: signal('normal') }), 'bad-record', /msg\.label/);
    const { payload: report } = await flow.gatherer({ command: 'train' });
    assert.deepEqual([report.rows.read, report.learnable], [6400, true]);
    assert.match(report.validation, /whole runs \(4 in all\)$/);
    assert.equal((await judge(signal('bearing'), flow.gatherer)).payload.label, 'bearing');
  });

  it('evaluates on other recordings, with a class that it never saw', async () => {
    const payload = recordings({ normal: 4, bearing: 1, chatter: 1 }, { seed: 2 });
    const { healthyStopped, faultsPassed, stack } = (await flow.live({ command: 'evaluate', payload })).payload;
    assert.deepEqual([healthyStopped, faultsPassed, stack.accuracy], [0, 0, 20 / 24]);
  });
});
