/** Baskets of item numbers, end to end: basket b is `items[starts[b]]` up to `items[starts[b + 1]]`. */
export interface Baskets {
  starts: Int32Array;
  items: Int32Array;
  names: string[];
}

export function toBaskets(lists: readonly (readonly string[])[]): Baskets {
  const starts = new Int32Array(lists.length + 1);
  for (let b = 0; b < lists.length; b++) starts[b + 1] = starts[b] + lists[b].length;
  const items = new Int32Array(starts[lists.length]);
  const names: string[] = [];
  const numberOf = new Map<string, number>();
  let at = 0;
  for (const list of lists) {
    for (let i = 0; i < list.length; i++) {
      let item = numberOf.get(list[i]);
      if (item === undefined) numberOf.set(list[i], (item = names.push(list[i]) - 1));
      items[at++] = item;
    }
  }
  return { starts, items, names };
}

/** Finds the baskets that hold each item. An item listed twice in a basket counts once. */
export function basketsOfItems({ starts, items, names }: Baskets): {
  count(item: number): number;
  holders(item: number): Int32Array;
} {
  const room = new Int32Array(names.length + 1);
  for (let at = 0; at < items.length; at++) room[items[at] + 1]++;
  for (let item = 0; item < names.length; item++) room[item + 1] += room[item];
  const ends = room.slice(0, -1);
  const holders = new Int32Array(items.length);
  const lastHolder = new Int32Array(names.length).fill(-1);
  for (let basket = 0; basket + 1 < starts.length; basket++) {
    for (let at = starts[basket]; at < starts[basket + 1]; at++) {
      const item = items[at];
      if (lastHolder[item] !== basket) holders[ends[item]++] = lastHolder[item] = basket;
    }
  }
  return { count: (item) => ends[item] - room[item], holders: (item) => holders.subarray(room[item], ends[item]) };
}

/** The least count that reaches a support. The product alone can round to just above a whole number. */
export const countForSupport = (support: number, baskets: number): number =>
  Math.max(1, Math.ceil(support * baskets * (1 - 1e-12)));
