// The cell that npm start runs, worked from its dashboard at a faster clock, with the simulator as the judge.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { existsSync } = require('node:fs');
const { startCell } = require('../../demo/cell');
const { eventually } = require('../support/assertions');
const { needsChromium, openPage } = require('../support/browser');
const { freshFolder } = require('../support/folders');

describe('the simulated cell', function () {
  this.timeout(240_000);
  let cell, page, problems, close;

  before(needsChromium);
  before(async () => {
    cell = await startCell({ userDir: freshFolder(), minuteMs: 100 });
    ({ page, problems, close } = await openPage(`${cell.nodeRed.url}/dashboard/cell`));
    page.setDefaultTimeout(90_000);
    // A cold start or a new model can make an offset wait at any time, and an operator would let it go.
    const approve = () => page.evaluate(() => globalThis.document.querySelector('#approve')?.click());
    const operator = setInterval(() => approve().catch(() => {}), 500);
    page.on('close', () => clearInterval(operator));
  });
  after(async () => {
    await close?.();
    await cell?.stop();
  });

  const press = (name) => page.getByRole('button', { name }).click();
  const shows = (text) => page.getByText(text).first().waitFor();
  const alarm = () => page.getByText('Too many rejects');

  /** The simulator's true errors over its next minutes of making parts. */
  async function watch(minutes) {
    const seen = new Map();
    const { lathe } = cell;
    const look = () => (lathe.isProducing ? seen.set(lathe.minute, [lathe.sizeError, lathe.drift]) : seen);
    await eventually(() => look().size > minutes, 'the lathe');
    const rms = (side) => Math.hypot(...[...seen.values()].map((errors) => errors[side])) / Math.sqrt(seen.size);
    return { left: rms(0), drift: rms(1) };
  }

  async function recovery() {
    while ((await watch(20)).left > 3 || cell.plc.get('alarmLamp'));
    await alarm().waitFor({ state: 'hidden' });
  }

  it('trains itself, and cuts the size error by 70% or more', async () => {
    await shows('Sent, by model version 1');
    await eventually(() => cell.plc.offsetWrites >= 30, 'offsets');
    const { left, drift } = await watch(100);
    assert.ok(drift > 10 && left <= 0.3 * drift, `${left} µm are left of ${drift}`);
    await page.locator('#verdict', { hasText: 'pass' }).waitFor();
    await page.locator('#health', { hasText: 'normal' }).waitFor();
    await eventually(
      () => page.getByAltText('Its heat map').evaluate((image) => image.naturalWidth === 320),
      'a heat map',
    );
  });

  it('drafts a route, and finds settings with their green grade', async () => {
    await eventually(async () => (await press('Draft the route'), page.locator('#route').isVisible()), 'a route');
    assert.match(await page.textContent('#route'), /Mill.*Anodise/s);
    await page.getByLabel('Material').fill('<b>tin</b>');
    await press('Draft the route');
    await shows("'material' is '<b>tin</b>'");
    await eventually(async () => (await press('Find settings'), page.locator('#settings').isVisible()), 'settings');
    const [, , , roughness, rate, grade] = await page.locator('#settings td').allTextContents();
    assert.ok(roughness <= 0.8 && rate >= 20, `${roughness} at ${rate}`);
    assert.match(grade, /^(excellent|good|poor) \(\d+\)$/);
  });

  it('writes nothing while a sensor is dead, and goes on when it is back', async () => {
    await press('Dead sensor');
    await shows("'spindle' is 3276.7");
    await watch(4);
    const writes = cell.plc.offsetWrites;
    await watch(12);
    assert.equal(cell.plc.offsetWrites, writes);
    await press('Repair everything');
    await recovery();
  });

  for (const [fault, reason] of Object.entries({ 'Dirty lens': /blurred/, 'Tool wear': /above the threshold/ })) {
    it(`rejects parts and raises the alarm for: ${fault}`, async () => {
      await press(fault);
      await alarm().waitFor();
      await shows(reason);
      await press('Repair everything');
      await recovery();
    });
  }

  it('names a bad bearing, raises the alarm, retrains and recovers', async () => {
    await shows('by model version 1');
    await press('Bearing fault');
    await page.locator('#health', { hasText: 'bearing' }).waitFor();
    await alarm().waitFor();
    await shows('by model version 2');
    await recovery();
    assert.deepEqual(problems, []);
  });
});

describe('npm start', () => {
  it('prints its addresses, and leaves nothing behind at Ctrl-C', async () => {
    const options = { detached: true, env: { ...process.env, PORT: '0' }, stdio: ['ignore', 'pipe', 'inherit'] };
    const demo = spawn(process.execPath, [require.resolve('../../demo/start')], options);
    const exited = once(demo, 'exit');
    const printed = String((await once(demo.stdout, 'data'))[0]);
    try {
      assert.ok((await fetch(/Dashboard +(http:\/\/127.0.0.1\S+)/.exec(printed)[1])).ok);
      const folder = /models in (\S+)\./.exec(printed)[1];
      await eventually(() => existsSync(`${folder}/machining/models`), 'the trainings to be under way');
    } finally {
      process.kill(-demo.pid, 'SIGINT');
    }
    assert.deepEqual(await exited, [0, null]);
    await eventually(() => Promise.try(() => !process.kill(-demo.pid, 0)).catch(() => true), 'every process to end');
    assert.equal(existsSync(/models in (\S+)\./.exec(printed)[1]), false);
  });
});
