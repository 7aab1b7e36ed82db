const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');

const apart = (...command) => spawnSync('unshare', ['--map-root-user', '--mount', ...command], { encoding: 'utf8' });

it('a full or read-only disk gives a clear error, and keeps the old model', function () {
  this.timeout(240_000);
  if (apart('mount', '-t', 'tmpfs', 'none', '/mnt').status !== 0) {
    console.log('    NOT TESTED: this machine does not let a test mount a small disk of its own.');
    this.skip();
  }
  const { status, stderr } = apart(process.execPath, require.resolve('./small-disk'));
  assert.equal(status, 0, stderr);
});
