const assert = require('node:assert/strict');
const { rmSync, writeFileSync } = require('node:fs');
const { seededRandom } = require('../dist/lib/random');
const { chanceOfAtLeast, YieldWatch } = require('../dist/lib/yield/yield-watch');
const { assertClose, reasonCodes } = require('./support/assertions');
const { deploy, undeploy } = require('./support/flow');

const MINUTE = 60_000;
const type = 'yield-watch';

/** In `parts`, x is a reject and a dot is a good part. Gives the signals, each with the part that raised it. */
async function feed(node, parts, msg = {}) {
  const signals = [];
  for (const [i, part] of [...parts].entries()) {
    const sent = await node.all({ ...msg, payload: { verdict: part === 'x' ? 'fail' : 'pass' } });
    assert.equal(sent.at(-1).port, 3);
    if (sent.length > 1) signals.push(`${['recovered', 'alarm'][sent[0].port - 1]} at ${i + 1}`);
  }
  return signals;
}

describe('yield-watch', () => {
  after(undeploy);

  it('knows binomial tails, also in long windows', () => {
    assertClose(chanceOfAtLeast(2, 3, 0.5), 0.5, 1e-12);
    assertClose(chanceOfAtLeast(1, 50, 0.1), 1 - 0.9 ** 50, 1e-12);
    assertClose(chanceOfAtLeast(5001, 10_001, 0.5), 0.5, 1e-8);
  });

  it('signals once, and once more on recovery', async () => {
    const { watch } = await deploy({ watch: { type } });
    assert.deepEqual(await feed(watch, '.'.repeat(50) + 'x'.repeat(30)), ['alarm at 64']);
    assert.deepEqual(await feed(watch, '.'.repeat(100)), ['recovered at 45']);
  });

  it('stays silent at the usual false-reject rate', () => {
    const [watch, random] = [new YieldWatch({}), seededRandom(1)];
    for (let i = 0; i < 20_000; i++) assert.equal(watch.count('', random() < 0.05, i).changed, false);
  });

  it('does not count its own errors, which a Catch node for the whole tab brings back', async () => {
    const { watch } = await deploy({ watch: { type } });
    const caught = (id) => watch.all({ error: { code: 'storage', source: { id } } });
    assert.deepEqual(await caught('watch'), []);
    const { parts, rejects } = (await caught('camera')).at(-1).payload;
    assert.deepEqual([parts, rejects], [1, 1]);
  });

  it('logs a last save that fails, as Catch nodes have stopped by then', async () => {
    const { watch, folder } = await deploy({ watch: { type } });
    await watch({ payload: 'pass' });
    rmSync(folder, { recursive: true });
    writeFileSync(folder, '');
    const errors = [];
    watch.node.error = (error, msg) => errors.push([error.code, msg]);
    await watch.node.close();
    assert.deepEqual(errors, [['storage', undefined]]);
  });

  it('counts unsure parts and failed inspections as rejects, and refuses anything else', async () => {
    const { watch } = await deploy({ watch: { type } });
    for (const payload of [{ verdict: 'unsure' }, ' Fail', false]) await watch({ payload });
    const alarm = await watch({ payload: Buffer.alloc(1), error: { code: 'bad-picture' }, part: 7 });
    assert.deepEqual([alarm.port, alarm.part, reasonCodes(alarm)], [2, 7, ['reject-rate']]);
    assert.deepEqual(alarm.payload, { parts: 4, rejects: 4, rate: 1, limit: 0.1, alarm: true });
    for (const payload of [1, 'ok', { summary: '' }, undefined]) {
      await assert.rejects(watch({ payload }), { code: 'bad-record', sent: [] });
    }
  });

  it('keeps lines apart, unless told not to, and resets one at a time', async () => {
    const { watch, pooled } = await deploy({ watch: { type }, pooled: { type, perTopic: false } });
    for (const node of [watch, pooled]) await feed(node, 'xxx', { topic: 'a' });
    assert.deepEqual(await feed(pooled, 'x', { topic: 'b' }), ['alarm at 1']);
    assert.deepEqual(await feed(watch, 'xxx', { topic: 'b' }), []);
    await watch({ reset: true, topic: 'a' });
    assert.deepEqual(await feed(watch, 'x', { topic: 'a' }), []);
    assert.deepEqual(await feed(watch, 'x', { topic: 'b' }), ['alarm at 1']);
    const { payload } = await watch({ reset: true, topic: 'b', payload: { verdict: 'fail' } });
    assert.deepEqual([payload.parts, payload.alarm], [1, false]);
  });

  it('says so when every part has a topic of its own', () => {
    const watch = new YieldWatch({});
    for (let i = 0; i < 100; i++) watch.count(`serial ${i}`, true, i);
    assert.throws(() => watch.count('one more', true, 100), { code: 'too-large', message: /perTopic/ });
  });

  it('forgets old parts, but standing still ends no alarm', () => {
    const watch = new YieldWatch({ minutes: 10 });
    for (let i = 0; i < 3; i++) watch.count('', true, 0);
    assert.equal(watch.count('', true, 11 * MINUTE).now.parts, 1);
    for (let i = 0; i < 19; i++) watch.count('', true, 11 * MINUTE);
    const slowParts = Array.from({ length: 20 }, (_, i) => watch.count('', false, (100 + 5 * i) * MINUTE));
    assert.equal(slowParts.findIndex(({ changed }) => changed) + 1, 18);
  });

  it('keeps its counts and its alarm across a restart', async () => {
    const { watch, folder } = await deploy({ watch: { type } });
    const restarted = async () => (await deploy({ watch: { type } }, { folder })).watch;
    await feed(watch, 'xxx');
    assert.deepEqual(await feed(await restarted(), 'x'), ['alarm at 1']);
    assert.deepEqual(await feed(await restarted(), `x${'.'.repeat(45)}`), ['recovered at 46']);
  });

  it('refuses a window too short ever to raise an alarm, and a limit in percent', async () => {
    const { short, percent } = await deploy({ short: { type, parts: 3 }, percent: { type, limit: 10 } });
    await assert.rejects(short({ payload: true }), { code: 'bad-setting', message: /parts.*at least 4/ });
    await assert.rejects(percent({ payload: true }), { code: 'bad-setting', message: /limit.*up to 0.9/ });
  });
});
