// Run by disk.test.js in a mount namespace of its own: a disk fills up, turns read-only, and recovers.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { readdirSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { linearRows } = require('../support/data');
const { freshFolder } = require('../support/folders');
const { startWorkshop } = require('../support/workshop');

const [inputs, record] = [['temp', 'load'], { temp: 30, load: 5 }];
const NODES = {
  green: { type: 'green-score', inputs },
  lathe: { type: 'compensate', inputs, targets: ['size'], takeOver: true },
};

async function main() {
  const folder = freshFolder();
  const mount = (...options) => execFileSync('mount', [...options, folder]);
  mount('-t', 'tmpfs', '-o', 'size=8m', 'none');
  let workshop = await startWorkshop(freshFolder(), NODES, { folder });
  const train = (to, seed) => workshop.send(to, { command: 'train', payload: linearRows({ seed }) });
  const ask = (to) => workshop.send(to, { payload: record });
  async function assertRefuses(cause) {
    for (const { code, error } of [
      await train('green', 2),
      await train('lathe', 2),
      await workshop.send('green', { command: 'learn', payload: record }),
    ]) {
      assert.equal(code, 'storage', error?.message);
      assert.match(error.message, cause);
    }
    assert.equal((await ask('green')).details.version, 1);
    assert.equal((await ask('lathe')).code, 'storage', 'no offset goes out unlogged');
  }
  try {
    for (const to of Object.keys(NODES)) await train(to, 1);
    assert.throws(() => writeFileSync(join(folder, 'filler'), Buffer.alloc(9e6)), { code: 'ENOSPC' });
    await assertRefuses(/the disk is full/);
    rmSync(join(folder, 'filler'));
    await workshop.stop();

    mount('-o', 'remount,ro');
    workshop = await startWorkshop(freshFolder(), NODES, { folder });
    await assertRefuses(/the disk is read-only/);
    mount('-o', 'remount,rw');
    assert.equal((await ask('lathe')).details.version, 1);
    assert.equal((await train('green', 2)).payload.active, true);
    await workshop.stop();
    assert.deepEqual(
      readdirSync(folder, { recursive: true }).filter((path) => path.includes('.tmp-')),
      [],
    );
  } finally {
    await workshop.stop();
    execFileSync('umount', ['--lazy', folder]);
  }
}

void main();
