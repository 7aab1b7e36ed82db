// The vibration flow, with a simulated spindle and a real broker.
const assert = require('node:assert/strict');
const mqtt = require('mqtt');
const { SAMPLE_RATE, spindle } = require('../../demo/spindle');
const { eventually } = require('../support/assertions');
const { trainInForm } = require('../support/form-training');
const { runExample, startBroker } = require('../support/plant');

const [BLOCKS, STATE] = ['plant/spindle-1/vibration', 'plant/spindle-1/state'];
const BLOCK = 128;
const BLOCKS_IN_WINDOW = 4;

describe('the flow vibration-mqtt', () => {
  const states = [];
  let broker, client, flow;
  let clock = Date.UTC(2026, 0, 1);
  let sample = spindle();

  const nextBlock = (condition) => ({
    timestamp: (clock += (1000 * BLOCK) / SAMPLE_RATE),
    ...sample(BLOCK, condition),
  });
  const publish = (block, options) => client.publishAsync(BLOCKS, JSON.stringify(block), { qos: 1, ...options });

  /** Gives the time of the last block. */
  async function send(blocks, condition) {
    for (let i = 0; i < blocks; i++) await publish(nextBlock(condition));
    return clock;
  }

  /** Waits for such a state, and takes all up to it off the list. */
  async function next(test) {
    await eventually(() => states.some(test), `a state with ${test}`);
    return states.splice(0, states.findIndex(test) + 1).at(-1);
  }
  const stateAt = (time) => next(({ timestamp }) => timestamp === time);
  const unknown = (code) => next(({ state, reasons }) => state === 'unknown' && reasons[0].code === code);

  /** After a gap, the first answer must wait for a whole window of new samples. */
  async function assertStartsAfresh() {
    const end = await send(BLOCKS_IN_WINDOW);
    const { timestamp, label } = await next((state) => state.label);
    assert.deepEqual([timestamp, label], [end, 'normal']);
  }

  async function leaveHalfAWindow() {
    clock += 60_000;
    const end = await send(BLOCKS_IN_WINDOW);
    await send(BLOCKS_IN_WINDOW / 2, 'bearing');
    await stateAt(end);
  }

  before(async () => {
    broker = await startBroker();
    client = await mqtt.connectAsync(broker.url, { reconnectPeriod: 200 });
    client.on('error', () => {}).on('message', (_, text) => states.push(JSON.parse(text)));
    await client.subscribeAsync(STATE);
    await publish(nextBlock(), { retain: true });
    flow = await runExample('plant/vibration-mqtt.json', {
      env: { BROKER_PORT: broker.port, SILENCE_SECONDS: 2 },
      change: { diagnose: { window: BLOCK * BLOCKS_IN_WINDOW } },
    });
  });
  after(async () => {
    await flow?.stop();
    await client?.endAsync(true);
    await broker?.stop();
  });

  it('takes a retained block for no signal, and says that it has no model', async () => {
    await unknown('connected');
    assert.equal((await next(() => true)).reasons[0].code, 'silent');
    await send(1);
    await unknown('no-model');
  });

  it('learns from what it records, and publishes health and faults', async () => {
    for (const [seed, condition] of ['normal', 'bearing', 'normal', 'bearing', 'normal', 'bearing'].entries()) {
      sample = spindle({ seed: seed + 1 });
      await flow.click(`record: ${condition}`);
      assert.equal((await stateAt(await send(8 * BLOCKS_IN_WINDOW, condition))).reasons[0].code, 'recording');
    }
    await flow.click('watch');
    await trainInForm(flow, 'diagnose');
    sample = spindle({ seed: 3 });
    await eventually(async () => (await send(BLOCKS_IN_WINDOW), states.some(({ label }) => label)), 'the model');
    clock += 60_000;
    const well = await stateAt(await send(5 * BLOCKS_IN_WINDOW));
    assert.deepEqual([well.state, well.label, well.reasons], ['healthy', 'normal', []]);
    const worn = await stateAt(await send(5 * BLOCKS_IN_WINDOW, 'bearing'));
    assert.deepEqual([worn.state, worn.label, worn.reasons[0].code], ['attention', 'bearing', 'fault']);
  });

  it('says what is wrong with a block', async () => {
    const complaint = async () => (await unknown('bad-record')).reasons[0].message;
    await publish({ ...nextBlock(), timestamp: undefined });
    assert.match(await complaint(), /timestamp/);
    await publish({ ...nextBlock(), current: undefined });
    assert.match(await complaint(), /current/);
    await client.publishAsync(BLOCKS, '{"vibration": [0.1,');
    assert.match(await complaint(), /JSON/);
  });

  it('takes a sensor that repeats one block for silent', async () => {
    const block = nextBlock();
    await eventually(async () => {
      await publish(block);
      return states.some(({ reasons }) => reasons[0]?.code === 'silent');
    }, 'silence');
    assert.deepEqual(new Set(states.splice(0).map(({ state }) => state)), new Set(['unknown']));
  });

  it('joins no samples across one lost block', async () => {
    await leaveHalfAWindow();
    nextBlock();
    await assertStartsAfresh();
  });

  it('recovers from a restart of the broker, and joins no samples across it', async () => {
    await leaveHalfAWindow();
    await broker.stop();
    for (let lost = 0; lost < 10; lost++) nextBlock();
    await broker.start();
    await unknown('connected');
    await assertStartsAfresh();
  });

  it('leaves no healthy state behind when Node-RED dies', async () => {
    await flow.stop('SIGKILL');
    await unknown('offline');
    await client.unsubscribeAsync(STATE);
    await client.subscribeAsync(STATE);
    await unknown('offline');
  });
});
