// npm start, after its install: how soon all seven nodes are trained, and the most memory that all its processes take.
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const { globSync, readFileSync } = require('node:fs');
const { setTimeout } = require('node:timers/promises');
const { print } = require('../measure');

const NODES = 7;

/** Memory that processes share is split among them. */
function megabytes(group) {
  const pids = execFileSync('pgrep', ['-g', String(group)], { encoding: 'utf8' })
    .trim()
    .split('\n');
  const own = (pid) =>
    Promise.try(() => Number(/Pss:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1])).catch(() => 0);
  return Promise.all(pids.map(own)).then((sizes) => sizes.reduce((total, size) => total + size) / 1024);
}

module.exports = async () => {
  const started = performance.now();
  const demo = spawn('npm', ['start', '--silent'], {
    detached: true,
    env: { ...process.env, PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const cwd = /models in (\S+)\./.exec(String((await once(demo.stdout, 'data'))[0]))[1];
  let [trained, most] = [undefined, 0];
  while (performance.now() - started < (trained ?? 120_000) + 20_000) {
    if (globSync('machining/models/*/*/active.json', { cwd }).length === NODES) trained ??= performance.now() - started;
    most = Math.max(most, await megabytes(demo.pid));
    await setTimeout(500);
  }
  process.kill(-demo.pid, 'SIGINT');
  print(`npm start to a trained cell, in at most ${Math.round(most)} MB`, trained);
};
