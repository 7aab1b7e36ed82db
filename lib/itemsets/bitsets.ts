export const wordsFor = (bits: number): number => (bits + 31) >>> 5;

export function toBitset(members: ArrayLike<number>, bits: number): Int32Array {
  const set = new Int32Array(wordsFor(bits));
  for (let i = 0; i < members.length; i++) set[members[i] >>> 5] |= 1 << members[i];
  return set;
}

/** Writes the common bits of two stretches of words into a third, and counts them. */
export function intersect(
  from: Int32Array,
  first: number,
  other: Int32Array,
  second: number,
  into: Int32Array,
  at: number,
  words: number,
): number {
  let count = 0;
  for (let i = 0; i < words; i++) {
    let bits = from[first + i] & other[second + i];
    into[at + i] = bits;
    bits = (bits - ((bits >>> 1) & 0x55555555)) | 0;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

/** The bits that all the sets have, counted. */
export function countCommon(sets: Int32Array[], scratch: Int32Array): number {
  let count = 0;
  sets.forEach((set, i) => (count = intersect(i === 0 ? set : scratch, 0, set, 0, scratch, 0, set.length)));
  return count;
}
