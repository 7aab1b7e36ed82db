// Makes a checkout ready to run: installs what the lock file lists, unless that is done already, and builds.
const { execSync } = require('node:child_process');
const { statSync } = require('node:fs');
const { join } = require('node:path');

const root = join(__dirname, '..');
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  // No dependency needs its install script, and onnxruntime-node's would fetch GPU files.
  execSync('npm ci --ignore-scripts --include=dev', { cwd: root, stdio: 'inherit' });
}
require('./build');
