// From lists of strings to lists of strings with their counts, on one thread.
const assert = require('node:assert/strict');
const { frequentItemsets } = require('../dist/lib');
const { countForSupport } = require('../dist/lib/itemsets/baskets');
const { BASKETS } = require('./data');
const { compare, print } = require('./measure');
const { python } = require('./peers');

const REPEATS = 25;
/** Node compiles a function well only once it has run for a while. */
const WARM_UP_MS = 500;

async function main(sets = BASKETS) {
  for (const [name, make] of Object.entries(sets)) {
    // Both sides get their strings from JSON.
    const { baskets, minSupport } = JSON.parse(JSON.stringify(make()));
    const mine = () => frequentItemsets(baskets, { minSupport });
    for (const end = performance.now() + WARM_UP_MS; performance.now() < end;) mine();
    const [ours] = await compare([mine], { rounds: REPEATS });
    const peer = python({
      job: 'mining',
      baskets,
      minCount: countForSupport(minSupport, baskets.length),
      repeats: REPEATS,
    });
    assert.equal(mine().length, peer.itemsets);
    print(`mine ${name}, ${peer.itemsets} itemsets`, ours, `pyfim ${peer.miner}`, peer.ms, 1);
  }
}

module.exports = main;
