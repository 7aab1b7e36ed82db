// Copying a table of rows between processes in one go would stall Node-RED, so long lists travel in slices.
import { setImmediate } from 'node:timers/promises';
import { deserialize, serialize } from 'node:v8';
import { isRecord } from '../values';

const SLICE = 500;
/** The properties of jobs and their results that may hold a long list, or lead to one. */
const LISTS = ['source', 'removed', 'emptied', 'payload'];
const HOLDERS = ['data', 'details', 'outputs'];

async function convertLists<Value>(value: Value, convert: (list: unknown) => Promise<unknown>): Promise<Value> {
  if (!isRecord(value)) return value;
  const copy: Record<string, unknown> = { ...value };
  for (const [name, part] of Object.entries(value)) {
    if (LISTS.includes(name)) copy[name] = await convert(part);
    if (!HOLDERS.includes(name)) continue;
    const holders = [];
    for (const holder of [part].flat()) holders.push(await convertLists(holder, convert));
    copy[name] = Array.isArray(part) ? holders : holders[0];
  }
  return copy as Value;
}

export const packLists = <Value>(value: Value): Promise<Value> =>
  convertLists(value, async (list) => {
    if (!Array.isArray(list)) return list;
    const slices: Buffer[] = [];
    for (let start = 0; start < list.length; start += SLICE) {
      slices.push(serialize(list.slice(start, start + SLICE)));
      await setImmediate();
    }
    return { slices };
  });

export const unpackLists = <Value>(value: Value): Promise<Value> =>
  convertLists(value, async (packed) => {
    if (!isRecord(packed) || !Array.isArray(packed.slices)) return packed;
    const list: unknown[] = [];
    for (const slice of packed.slices as Buffer[]) {
      list.push(...(deserialize(slice) as unknown[]));
      await setImmediate();
    }
    return list;
  });
