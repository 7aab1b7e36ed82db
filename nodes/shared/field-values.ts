// Values as OPC UA nodes give them: each wrapped with a status code, and named apart from it.
import { isRecord } from '../../lib/values';
import type { Message } from './message-data';

interface DataValue {
  value: { value?: unknown };
  statusCode: { value?: unknown };
}

/** Its top two bits are uncertain and bad. */
const isGood = ({ value }: DataValue['statusCode']) => typeof value === 'number' && value >>> 30 === 0;

const isDataValue = (given: unknown): given is DataValue =>
  isRecord(given) && isRecord(given.statusCode) && isRecord(given.value);

const unwrapped = (given: unknown) =>
  isDataValue(given) ? (isGood(given.statusCode) ? given.value.value : null) : given;

/** The browse name, or the last part of a text id: ns=3;s="Lathe"."spindle" is spindle. */
function namesOf(items: Record<string, unknown>[]): string[] {
  const ids = items.map(({ nodeId }) => String(nodeId));
  const short = items.map(
    ({ browseName }, i) =>
      (typeof browseName === 'string' && browseName) ||
      (/(?:^|;)s=(?:.*[./])?"?([^"./;]+)"?$/.exec(ids[i])?.[1] ?? ids[i]),
  );
  // Two spindles must not become one.
  return short.map((name, i) => (short.indexOf(name) === short.lastIndexOf(name) ? name : ids[i]));
}

/** A value of bad or uncertain quality is missing. Any other payload comes back as it is. */
export function plainValues(payload: unknown, { topic, items = topic, statusCode }: Message): unknown {
  if (
    Array.isArray(payload) &&
    isDataValue(payload[0]) &&
    Array.isArray(items) &&
    items.length === payload.length &&
    items.every(isRecord)
  ) {
    return Object.fromEntries(namesOf(items).map((name, i) => [name, unwrapped(payload[i])]));
  }
  if (!isRecord(payload)) return isRecord(statusCode) && !isGood(statusCode) ? null : payload;
  if (!Object.values(payload).some(isDataValue)) return payload;
  return Object.fromEntries(Object.entries(payload).map(([name, given]) => [name, unwrapped(given)]));
}
