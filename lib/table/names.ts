// People and loggers spell one name with other spaces and letter case.

export const nameKey = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\u200b\ufeff]+/g, ' ')
    .trim();

/**
 * The found names, each in the wanted spelling if it has one. An exact match is never taken for another name, and
 * nothing is respelled where two could be meant, since Fz is a force and fz a feed.
 */
export function respelled(found: readonly string[], wanted: readonly string[]): string[] {
  const [has, wants] = [new Set(found), new Set(wanted)];
  const missing = Map.groupBy(wants.difference(has), nameKey);
  const spare = Map.groupBy(has.difference(wants), nameKey);
  return found.map((name) => {
    const key = nameKey(name);
    const [meant, ...others] = missing.get(key) ?? [];
    return meant !== undefined && others.length === 0 && !wants.has(name) && spare.get(key)?.length === 1
      ? meant
      : name;
  });
}

export function withNames<Value>(record: Record<string, Value>, wanted: readonly string[]): Record<string, Value> {
  if (wanted.every((name) => Object.hasOwn(record, name))) return record;
  const found = Object.keys(record);
  const names = respelled(found, wanted);
  return names.every((name, i) => name === found[i])
    ? record
    : Object.fromEntries(names.map((name, i) => [name, record[found[i]]]));
}
