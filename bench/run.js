// npm run bench [-- part...]. Each part has a process to itself, so that none warms or burdens another.
const { execFileSync } = require('node:child_process');
const { cpus } = require('node:os');
const { THREADS } = require('./peers');

const PARTS = [
  'messages',
  'training',
  'mining',
  'pictures',
  'picture-training',
  'forest',
  'signals',
  'routes',
  'settings',
  'scaling',
  'fleet',
  'cell',
  'memory',
];
const wanted = process.argv.length > 2 ? process.argv.slice(2) : PARTS;

console.log(
  `${cpus()[0].model}, ${THREADS} threads, Node ${process.version}. Medians; a ratio is the peer's time over ours.\n`,
);
for (const part of wanted) {
  if (!PARTS.includes(part)) throw new Error(`The parts are ${PARTS.join(', ')}; got ${part}`);
  execFileSync(process.execPath, ['-e', `require('./${part}')()`], { cwd: __dirname, stdio: 'inherit' });
}
