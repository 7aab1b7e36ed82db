export const wordsFor = (bits: number): number => (bits + 31) >>> 5;

/** Sets the members' bits in the bitset that starts at word `at`. */
export function addMembers(words: Int32Array, at: number, members: Int32Array): void {
  for (let i = 0; i < members.length; i++) words[at + (members[i] >>> 5)] |= 1 << members[i];
}

function bitCount(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Writes the common bits of the bitsets at `first` and `second` to the one at `into`, and counts them. */
export function intersect(words: Int32Array, first: number, second: number, into: number, length: number): number {
  // Two words are added bit by bit, and only their carries are counted.
  let odd = 0;
  let carries = 0;
  let i = 0;
  for (; i + 1 < length; i += 2) {
    const a = (words[into + i] = words[first + i] & words[second + i]);
    const b = (words[into + i + 1] = words[first + i + 1] & words[second + i + 1]);
    carries += bitCount((odd & a) | ((odd ^ a) & b));
    odd ^= a ^ b;
  }
  const last = i < length ? bitCount((words[into + i] = words[first + i] & words[second + i])) : 0;
  return 2 * carries + bitCount(odd) + last;
}

/** How many of the members are in all of the bitsets that start at `starts`. */
function countMembers(words: Int32Array, starts: number[], members: Int32Array): number {
  let count = 0;
  for (let i = 0; i < members.length; i++) {
    let bit = 1;
    for (let k = 0; k < starts.length; k++) bit &= words[starts[k] + (members[i] >>> 5)] >>> members[i];
    count += bit;
  }
  return count;
}

/** Returns a function that counts the baskets holding all of the given items. `holders` lists each item's baskets. */
export function jointCounter(holders: Int32Array[], basketCount: number): (items: number[]) => number {
  const length = wordsFor(basketCount);
  const common = holders.length * length;
  const words = new Int32Array(common + length);
  holders.forEach((baskets, item) => addMembers(words, item * length, baskets));
  return (items) => {
    let rarest = items[0];
    for (const item of items) if (holders[item].length < holders[rarest].length) rarest = item;
    const baskets = holders[rarest];
    const others = items.filter((item) => item !== rarest).map((item) => item * length);
    if (others.length === 0) return baskets.length;
    // Looking up a rare item's few baskets is quicker than a pass over every word.
    if (baskets.length < length) return countMembers(words, others, baskets);
    return others.reduce((_, at, i) => intersect(words, i === 0 ? rarest * length : common, at, common, length), 0);
  };
}
