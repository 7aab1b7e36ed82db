const assert = require('node:assert/strict');
const fc = require('fast-check');
const { frequentItemsets } = require('../dist/lib');
const { mineByLevels } = require('../dist/lib/itemsets/apriori');
const { toBaskets } = require('../dist/lib/itemsets/baskets');
const { mineDepthFirst } = require('../dist/lib/itemsets/depth-first');
const { listItemsets } = require('../dist/lib/itemsets/itemset-tree');
const { associationRules } = require('../dist/lib/itemsets/rules');
const { seededRandom } = require('../dist/lib/random');

/** Counts every subset of every basket. */
function bruteForce(baskets, { minCount, maxLength }) {
  const counts = new Map();
  for (const basket of baskets) {
    const subsets = [...new Set(basket)]
      .sort()
      .reduce((sets, item) => [...sets, ...sets.map((set) => [...set, item])], [[]]);
    for (const set of subsets)
      if (set.length > 0 && set.length <= maxLength) counts.set(set.join(), (counts.get(set.join()) ?? 0) + 1);
  }
  return new Map([...counts].filter(([, count]) => count >= minCount));
}

function assertMinesRight(mine, baskets, limits) {
  const found = listItemsets(mine(toBaskets(baskets), { maxItemsets: 1e6, ...limits }));
  const expected = bruteForce(baskets, limits);
  assert.equal(found.length, expected.size);
  assert.deepEqual(new Map(found.map(({ items, count }) => [items.toSorted().join(), count])), expected);
}

const someBaskets = fc.array(fc.array(fc.constantFrom(...'abcdefghij'), { maxLength: 8 }), {
  maxLength: 90,
  size: 'max',
});

describe('itemsets', () => {
  for (const mine of [mineDepthFirst, mineByLevels]) {
    it(`${mine.name} agrees with brute force`, () => {
      const limits = fc.record({
        minCount: fc.integer({ min: 1, max: 8 }),
        maxLength: fc.constantFrom(1, 2, 3, Infinity),
      });
      fc.assert(
        fc.property(someBaskets, limits, (...args) => assertMinesRight(mine, ...args)),
        { seed: 1, numRuns: 150 },
      );
    });

    it(`${mine.name} agrees with brute force on sparse baskets`, () => {
      const random = seededRandom(3);
      const item = () => String(Math.floor(300 * random() ** 2));
      const baskets = Array.from({ length: 6000 }, (_, i) => [`shift ${i % 2}`, item(), item(), item()]);
      assertMinesRight(mine, baskets, { minCount: 2, maxLength: Infinity });
    });

    it(`${mine.name} stops at its cap, and names the settings`, () => {
      const wide = toBaskets([Array.from({ length: 60 }, (_, i) => String(i))]);
      const message = /cap of 5000 itemsets.*minSupport/;
      assert.throws(() => mine(wide, { minCount: 1, maxLength: Infinity, maxItemsets: 5000 }), {
        code: 'too-large',
        message,
      });
    });
  }

  it('keeps a count of 7 in 25 rows at a support of 0.28, and not one of 6', () => {
    const baskets = Array.from({ length: 25 }, (_, i) => [i < 7 ? 'seven' : i < 13 ? 'six' : `single ${i}`]);
    assert.deepEqual(frequentItemsets(baskets, { minSupport: 0.28 }), [{ items: ['seven'], count: 7 }]);
  });

  it('gives every rule its support, confidence and lift, and keeps the strongest', () => {
    const check = (baskets) => {
      const limits = { minCount: 2, maxLength: Infinity, maxItemsets: 1e6 };
      const counts = bruteForce(baskets, limits);
      const expected = [...counts].flatMap(([key, count]) =>
        key.split(',').flatMap((gives, i, items) => {
          const when = items.toSpliced(i, 1);
          const confidence = count / counts.get(when.join());
          const lift = (count * baskets.length) / (counts.get(when.join()) * counts.get(gives));
          return confidence >= 0.6 ? { when, gives, count, support: count / baskets.length, confidence, lift } : [];
        }),
      );
      const rulesUpTo = (maxRules) =>
        associationRules(mineDepthFirst(toBaskets(baskets), limits), baskets.length, { minConfidence: 0.6, maxRules });
      const asText = (rules) => rules.map((rule) => JSON.stringify({ ...rule, when: rule.when.toSorted() })).sort();
      assert.deepEqual(asText(rulesUpTo(1e6).rules), asText(expected));
      const { rules, total } = rulesUpTo(3);
      assert.deepEqual(
        [rules.map(({ lift }) => lift), total],
        [
          expected
            .map(({ lift }) => lift)
            .sort((a, b) => b - a)
            .slice(0, 3),
          expected.length,
        ],
      );
    };
    fc.assert(fc.property(someBaskets, check), { seed: 2, numRuns: 40 });
  });
});
