const { readFileSync } = require('node:fs');
const { median } = require('../dist/lib/statistics');

async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median milliseconds of each piece of work. They take turns, so that a busy moment slows all alike. */
async function compare(works, { rounds, repeats = 1, after }) {
  const times = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, work] of works.entries()) {
      for (let k = 0; k < (repeats[i] ?? repeats); k++) times[i].push(await time(work));
      await after?.();
    }
  }
  return times.map(median);
}

/** How many calls fill about this time. Making them warms the work up. */
async function callsIn(ms, work) {
  let calls = 0;
  for (const end = performance.now() + ms; performance.now() < end; calls++) await work();
  return calls;
}

/** Like `compare`, for quick work. It warms each up, and gives each as many calls as fill a turn. */
async function compareQuick(works) {
  const repeats = [];
  for (const work of works) repeats.push(Math.ceil((await callsIn(1500, work)) / 10));
  return compare(works, { rounds: 10, repeats });
}

/** Gives the items in turn, without end. */
function inTurn(items) {
  let next = 0;
  return () => items[next++ % items.length];
}

/** Node's own `maxRSS` would count the memory of the process that started this one. */
const peakMegabytes = (pid = 'self') => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;

const shown = (ms) => (ms >= 1000 ? `${(ms / 1000).toPrecision(3)} s` : `${ms.toPrecision(3)} ms`);

function print(work, ours, peer = '', theirs, target) {
  const ratio = theirs / ours;
  const verdict = target ? `${ratio >= target ? 'meets' : 'MISSES'} ${target}×` : '';
  const beside = peer
    ? `${peer.padEnd(16)}${shown(theirs).padStart(10)}${ratio.toFixed(2).padStart(8)}×  ${verdict}`
    : '';
  console.log(`${work.padEnd(64)}${shown(ours).padStart(10)}   ${beside}`.trimEnd());
}

module.exports = { callsIn, compare, compareQuick, inTurn, peakMegabytes, print, shown, time };
