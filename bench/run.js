// npm run bench [-- part...]. Each part has a process to itself, so that none warms or burdens another.
const { execFileSync } = require('node:child_process');
const { readdirSync } = require('node:fs');
const { cpus } = require('node:os');
const { join, parse } = require('node:path');
const { THREADS } = require('./peers');

const PARTS = readdirSync(join(__dirname, 'parts')).map((file) => parse(file).name);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : PARTS;

console.log(
  `${cpus()[0].model}, ${THREADS} threads, Node ${process.version}. Medians; a ratio is the peer's time over ours.`,
);
for (const part of wanted) {
  if (!PARTS.includes(part)) throw new Error(`The parts are ${PARTS.join(', ')}; got ${part}`);
  console.log(`\n${part}`);
  execFileSync(process.execPath, ['-e', `require('./parts/${part}')()`], { cwd: __dirname, stdio: 'inherit' });
}
