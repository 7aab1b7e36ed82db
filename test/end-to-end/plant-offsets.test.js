// The three offset flows, each against a real server of its protocol.
const assert = require('node:assert/strict');
const { simulatedLog } = require('../../demo/lathe');
const { freePort } = require('../../demo/node-red');
const { eventually } = require('../support/assertions');
const { freshFolder } = require('../support/folders');
const { runExample } = require('../support/plant');
const PLCS = require('../support/plcs');
const { asFile } = require('../support/shop-files');

const WARM = { spindle: 31, bed: 24, room: 21 };
/** By the simulated lathe's own formula. */
const NEEDED = -(3.1 * (WARM.spindle - WARM.room) - 1.4 * (WARM.bed - WARM.room));
const STEP = 5;
const LOG = simulatedLog({ shifts: 4, seed: 1, everyMinutes: 8, spoiled: 0 }).map(({ minute, ...row }) => ({
  time: new Date(Date.UTC(2026, 0, 5, 6, minute)).toISOString(),
  ...row,
}));

for (const [protocol, serve] of Object.entries(PLCS)) {
  describe(`offsets over ${protocol}`, function () {
    this.timeout(180_000);
    const path = `plant/offsets-${protocol}.json`;
    const userDir = freshFolder();
    const tags = { ...WARM, idle: true, ping: 1, size: 0, stamp: 0, echo: 0, reads: 0 };
    const writes = [];
    let port, stopPlc, flow, clock;
    let running = true;

    const startPlc = async () => (stopPlc = await serve(port, tags, () => writes.push({ ...tags })));
    const startFlow = async (compensate) => {
      const quick = { poll: { repeat: '0.2' }, PLC: protocol === 's7' ? { cycletime: '200' } : {} };
      const env = { PLC_PORT: port, PLC_URL: `opc.tcp://127.0.0.1:${port}` };
      flow = await runExample(path, {
        env,
        userDir,
        watch: { 'note the signals': 'timestamp' },
        change: { ...quick, compensate: { maxStep: STEP, ...compensate } },
      });
    };
    /** Waits until a reading made from now on has been through the flow, so many times. */
    async function beats(count) {
      for (let beat = 0; beat < count; beat++) {
        const now = tags.ping;
        await eventually(() => tags.echo > now, 'the heartbeat');
      }
    }
    const settles = () => eventually(() => Math.abs(tags.size - NEEDED) < 1.5, `the offset to be ${NEEDED}`);

    /** Starts the PLC after a while, cleared. Nothing from before may be written, and polls must not have queued up. */
    async function endOutage() {
      const [stoppedAt, from] = [tags.ping, Date.now()];
      await eventually(() => tags.ping > stoppedAt + 30, 'the outage');
      Object.assign(tags, { size: 0, stamp: 0, echo: 0 });
      writes.length = 0;
      const [restartedAt, to] = [tags.ping, Date.now()];
      await startPlc();
      await settles();
      assert.ok(writes.every(({ stamp }) => stamp >= restartedAt));
      assert.ok(Math.abs(writes[0].size) <= STEP + 0.11, `the first offset was ${writes[0].size}`);
      const late = flow.shown['note the signals'].filter((polledAt) => polledAt > from && polledAt < to);
      assert.ok(late.length <= 2, `${late.length} polls had queued up`);
    }

    before(async () => {
      port = await freePort(0);
      clock = setInterval(() => running && tags.ping++, 100);
      await startFlow();
      await startPlc();
    });
    after(async () => {
      clearInterval(clock);
      await flow?.stop();
      await stopPlc?.();
    });

    it('is trained from its form, and in shadow mode only says what it would send', async () => {
      await flow.next('failed', (message) => /not been trained/.test(message));
      const node = require(`../../examples/${path}`).find(({ type }) => type === 'compensate');
      const body = JSON.stringify({
        node: {
          ...node,
          dataPath: asFile('log.csv', LOG),
        },
      });
      await fetch(`${flow.url}/machining/compensate/train`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
      });
      await flow.next(
        'held',
        ({ reasons, wouldSend }) => reasons.includes('shadow') && Math.abs(wouldSend.size - NEEDED) < 1.5,
      );
      await beats(2);
      assert.deepEqual(writes, []);
    });

    it('steps to the right offset once shadow mode is off', async () => {
      await flow.stop();
      await startFlow({ shadow: false });
      await settles();
      assert.ok(writes.every(({ size }, i) => Math.abs(size - (writes[i - 1]?.size ?? 0)) <= STEP + 0.11));
    });

    it('does not take temperatures that are steady for a few seconds for a frozen sensor', async () => {
      writes.length = 0;
      await eventually(() => writes.length > 30, 'more offsets than a frozen input is allowed');
    });

    it('writes nothing for readings that a stopped program or a cache repeats', async () => {
      running = false;
      writes.length = 0;
      const { reads } = tags;
      await eventually(() => tags.reads > reads + 8, 'readings');
      const stamps = writes.map(({ stamp }) => stamp);
      running = true;
      assert.deepEqual(stamps, [...new Set(stamps)]);
      await eventually(() => writes.length > stamps.length, 'offsets');
    });

    const holds = {
      'during a cycle': { idle: false },
      'with a broken sensor': { spindle: 3276.7 },
      ...(protocol === 'opcua' && {
        'on a value of bad quality': { badQuality: 'bed' },
        'on a read-back of bad quality': { badQuality: 'size' },
      }),
    };
    for (const [when, change] of Object.entries(holds)) {
      it(`writes no offset ${when}, and keeps its heartbeat`, async () => {
        Object.assign(tags, change);
        await beats(2);
        writes.length = 0;
        await beats(4);
        assert.deepEqual(writes, []);
        Object.assign(tags, WARM, { idle: true, badQuality: undefined });
        await eventually(() => writes.length > 0, 'offsets');
      });
    }

    it('recovers when the PLC comes back cleared, and writes nothing from before', async () => {
      await stopPlc();
      await endOutage();
    });

    it('does so too when the PLC is down as the flow starts', async () => {
      await flow.stop();
      await stopPlc();
      await startFlow({ shadow: false });
      await endOutage();
    });
  });
}
