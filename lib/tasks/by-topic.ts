/** Keeps the topic's entry as the newest, and lets the oldest go. Topics may be part numbers, which never end. */
export function entryOf<Entry>(entries: Map<string, Entry>, most: number, topic: string, create: () => Entry): Entry {
  const entry = entries.get(topic) ?? create();
  entries.delete(topic);
  entries.set(topic, entry);
  if (entries.size > most) entries.delete(entries.keys().next().value ?? '');
  return entry;
}
