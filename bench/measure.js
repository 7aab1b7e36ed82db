const { median } = require('../dist/lib/statistics');

async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median milliseconds of each piece of work. They take turns, so that a busy moment slows all alike. */
async function compare(works, { rounds, repeats = 1 }) {
  const times = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, work] of works.entries()) for (let k = 0; k < repeats; k++) times[i].push(await time(work));
  }
  return times.map(median);
}

const shown = (ms) => (ms >= 1000 ? `${(ms / 1000).toPrecision(3)} s` : `${ms.toPrecision(3)} ms`);

function print(work, ours, peer = '', theirs, target) {
  const ratio = theirs / ours;
  const verdict = target ? `${ratio >= target ? 'meets' : 'MISSES'} ${target}×` : '';
  const beside = peer
    ? `${peer.padEnd(16)}${shown(theirs).padStart(10)}${ratio.toFixed(2).padStart(8)}×  ${verdict}`
    : '';
  console.log(`${work.padEnd(58)}${shown(ours).padStart(10)}   ${beside}`.trimEnd());
}

module.exports = { compare, print, time };
