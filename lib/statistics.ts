// NaN marks a gap throughout the library, and every summary here leaves gaps out.

type Numbers = number[] | Float64Array | Float32Array | Int32Array;

export function range(length: number): Int32Array {
  const indices = new Int32Array(length);
  for (let i = 0; i < length; i++) indices[i] = i;
  return indices;
}

// A loop that meets both plain and typed arrays runs ten times slower, so plain ones take another way.

export function sum(values: Numbers): number {
  if (Array.isArray(values)) return values.reduce((total, value) => (Number.isNaN(value) ? total : total + value), 0);
  let total = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) total += values[i];
  return total;
}

export function countKnown(values: Numbers): number {
  if (Array.isArray(values)) return values.reduce((count, value) => (Number.isNaN(value) ? count : count + 1), 0);
  let count = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) count++;
  return count;
}

export const mean = (values: Numbers): number => sum(values) / countKnown(values);

export function meanSquare(values: Float64Array, centre = 0): number {
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - centre) * (values[i] - centre) || 0;
  return squares / countKnown(values);
}

export const deviation = (values: Float64Array): number => Math.sqrt(meanSquare(values, mean(values)));

export function sortedKnown(values: Numbers): Float64Array {
  // NaN sorts last.
  return new Float64Array(values).sort().subarray(0, countKnown(values));
}

export const quantileOfSorted = (sorted: Float64Array, share: number): number =>
  sorted[Math.round(share * (sorted.length - 1))];

export const quantile = (values: Numbers, share: number): number => quantileOfSorted(sortedKnown(values), share);

export const median = (values: Numbers): number => quantile(values, 0.5);

/** How often each value occurs, in order of first appearance. */
export function countsOf<Value>(values: Iterable<Value>): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) addTo(counts, value, 1);
  return counts;
}

export const addTo = <Key>(totals: Map<Key, number>, key: Key, amount: number): void =>
  void totals.set(key, (totals.get(key) ?? 0) + amount);

/** Among equally common values the largest, and 0 for none. */
export const commonest = (values: Iterable<number>): number =>
  [...countsOf(values)].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;

export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

export function pick(values: ArrayLike<number>, rows: ArrayLike<number>): Float64Array {
  const picked = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked;
}

/** Among `count` values that start at `first`, and counted from there. */
export function indexOfMost(values: ArrayLike<number>, first = 0, count = values.length): number {
  let best = 0;
  for (let i = 1; i < count; i++) if (values[first + i] > values[first + best]) best = i;
  return best;
}

export const evenlySpread = <Item>(items: ArrayLike<Item>, most: number): Item[] =>
  items.length <= most
    ? Array.from(items)
    : Array.from({ length: most }, (_, i) => items[Math.floor((i * items.length) / most)]);

/** About `room` items in all. The commonest classes are thinned, so that the rare ones keep every item. */
export function thinClasses<Item>(classes: Iterable<Item[]>, room: number, leastPerClass = 1): Item[] {
  return [...classes]
    .sort((a, b) => a.length - b.length)
    .flatMap((own, i, { length }) => {
      const kept = evenlySpread(own, Math.max(leastPerClass, Math.floor(room / (length - i))));
      room -= kept.length;
      return kept;
    });
}

export function indexOfLeast(values: readonly number[]): number {
  return values.reduce((best, value, index) => (value < values[best] ? index : best), 0);
}

// Bowling and others' logistic curve, which is within 0.00014 of the normal distribution.
const [LINEAR, CUBIC] = [1.5976, 0.07056];

/** The share of a standard normal distribution that lies below `deviate`. */
export const normalShare = (deviate: number): number => 1 / (1 + Math.exp(-LINEAR * deviate - CUBIC * deviate ** 3));

/** Its inverse, by Cardano's formula. */
export function normalDeviate(share: number): number {
  const half = Math.log(share / (1 - share)) / (2 * CUBIC);
  const root = Math.sqrt(half ** 2 + (LINEAR / (3 * CUBIC)) ** 3);
  return Math.cbrt(half + root) + Math.cbrt(half - root);
}
