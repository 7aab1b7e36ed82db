import type { Failure } from '../../lib/workbench/answers';
import { CATALOGUE, fillIn } from '../shared/words';
import { el, note } from './dom';

export const say = (key: string, values?: Record<string, unknown>): string =>
  fillIn(RED._(`${CATALOGUE}:${key}`), values);

/** For a key that comes from the runtime, which the catalogue may lack. */
const sayOr = (key: string, otherwise: string): string => (say(key).endsWith(key) ? otherwise : say(key));

/** The runtime explains in English, so its words stand under a heading in the user's language. */
export const explained = ({ code, message }: Failure, tone: 'warning' | 'bad' = 'bad') =>
  Object.assign(note(tone, el('b', '', sayOr(`code.${code}`, say('code.other'))), message), { role: 'alert' });

export function figure(value: number | null | undefined, digits = 3): string {
  if (typeof value !== 'number') return '–';
  const isWhole = Math.abs(value) >= 10 ** digits;
  return value.toLocaleString(undefined, isWhole ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits });
}

/** Its ends may also be dates, which come as text. */
export function range(ends: readonly (number | string)[], digits?: number): string {
  const [low, high] = ends.map((end) => (typeof end === 'string' ? end : figure(end, digits)));
  return say('data.range', { low, high });
}

export const percent = (share: number | null | undefined): string =>
  typeof share === 'number' ? share.toLocaleString(undefined, { style: 'percent', maximumFractionDigits: 1 }) : '–';

export const when = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** Any value of a record or an answer. */
export function inWords(value: unknown): string {
  if (typeof value === 'number') return figure(value, 6);
  if (Array.isArray(value)) return value.map(inWords).join(', ');
  if (typeof value !== 'object') return String((value as string | undefined) ?? '');
  return Object.entries(value ?? {})
    .map(([name, each]) => `${name} ${inWords(each)}`)
    .join(', ');
}
