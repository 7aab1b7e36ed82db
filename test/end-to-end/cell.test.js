// The cell that npm start runs, at a faster clock: real Node-RED, real Modbus, and the simulator as the judge.
const assert = require('node:assert/strict');
const { existsSync } = require('node:fs');
const { join } = require('node:path');
const { startCell } = require('../../demo/cell');
const { eventually } = require('../support/assertions');
const { freshFolder } = require('../support/folders');

describe('the simulated cell', () => {
  const userDir = freshFolder();
  let cell;
  before(async () => (cell = await startCell({ userDir, minuteMs: 50, trainAfterSeconds: 0.1 })));
  after(() => cell.stop());

  /** The simulator's true errors over its next working minutes. */
  async function watch(minutes) {
    const seen = new Map();
    const { lathe } = cell;
    await eventually(() => seen.set(lathe.minute, [lathe.sizeError, lathe.drift]).size > minutes, 'the lathe');
    const rms = (side) => Math.hypot(...[...seen.values()].map((errors) => errors[side])) / Math.sqrt(seen.size);
    return { left: rms(0), drift: rms(1) };
  }

  it('cuts the size error by 70% or more', async () => {
    await eventually(() => cell.plc.offsetWrites >= 20, 'offsets');
    const { left, drift } = await watch(100);
    assert.ok(drift > 10 && left <= 0.3 * drift, `${left} µm are left of ${drift}`);
  });

  it('writes nothing while a sensor is unplugged, and goes on when it is back', async () => {
    cell.plc.set('unplugSensor', 1);
    // A record read just before may still be on its way.
    await watch(8);
    const [writes, offset] = [cell.plc.offsetWrites, cell.lathe.offset];
    await watch(12);
    assert.deepEqual([cell.plc.offsetWrites, cell.lathe.offset], [writes, offset]);
    cell.plc.set('unplugSensor', 0);
    await eventually(() => cell.plc.offsetWrites > writes, 'offsets');
  });

  it('sees a worn bearing in its rejects, raises the alarm, retrains and recovers', async () => {
    const { plc, lathe } = cell;
    const stored = (version) => existsSync(join(userDir, 'machining/models', version));
    const calm = async () => (await watch(20)).left < 3 && !plc.get('alarmLamp');
    await eventually(async () => stored('inspect-image/shaft/v1') && (await calm()), 'good parts');
    plc.set('wornBearing', 1);
    await eventually(() => plc.get('alarmLamp'), 'the alarm');
    await eventually(() => stored('compensate/lathe/v2'), 'a new version');
    await eventually(async () => (await calm()) && lathe.drift > 30, 'recovery');
  }).timeout(120_000);
});
