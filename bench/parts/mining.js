// From lists of strings to lists of strings with their counts, on one thread.
const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const { parse } = require('csv-parse/sync');
const { frequentItemsets } = require('../../dist/lib');
const { countForSupport } = require('../../dist/lib/itemsets/baskets');
const { ownCases } = require('../cases');
const { BASKETS } = require('../data');
const { callsIn, compare, print } = require('../measure');
const { python } = require('../peers');

const REPEATS = 25;
/** Node compiles a function well only once it has run for a while. */
const WARM_UP_MS = 500;

function basketsOf({ filename, config }) {
  const lines = parse(readFileSync(filename), { columns: true });
  return { baskets: lines.map((line) => line[config.items].split(config.separator)), minSupport: config.minSupport };
}

module.exports = async () => {
  const own = ownCases('apriori-filter').map((each) => [each.name, () => basketsOf(each)]);
  for (const [name, make] of [...Object.entries(BASKETS), ...own]) {
    // Both sides get their strings from JSON.
    const { baskets, minSupport } = JSON.parse(JSON.stringify(make()));
    const mine = () => frequentItemsets(baskets, { minSupport });
    await callsIn(WARM_UP_MS, mine);
    const [ours] = await compare([mine], { rounds: REPEATS });
    const peer = python('itemsets.mining', {
      baskets,
      minCount: countForSupport(minSupport, baskets.length),
      repeats: REPEATS,
    });
    assert.equal(mine().length, peer.itemsets);
    print(`mine ${name}, ${peer.itemsets} itemsets`, ours, `pyfim ${peer.miner}`, peer.ms, 2);
  }
};
