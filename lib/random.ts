import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** Gives numbers in [0, 1). */
export type Random = () => number;

export function seededRandom(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  // The first numbers of neighbouring seeds are alike.
  generator.jump();
  return () => uniformFloat64(generator);
}

/** Moves a random choice of `count` items to the front, in place. Those before `from` are already chosen. */
export function shuffle(items: Int32Array, random: Random, count = items.length, from = 0): void {
  for (let i = from; i < count; i++) {
    const j = i + Math.floor(random() * (items.length - i));
    const item = items[i];
    items[i] = items[j];
    items[j] = item;
  }
}

/** Gives the items one by one without end, in a new order each time round. */
export function dealer(items: Int32Array, seed: number): () => number {
  const random = seededRandom(seed);
  const order = items.slice();
  let taken = 0;
  return () => {
    if (taken % order.length === 0) shuffle(order, random);
    return order[taken++ % order.length];
  };
}
