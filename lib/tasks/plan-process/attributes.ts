// What describes a part, in a table and in a live record.
import { MachiningError, mustBe } from '../../errors';
import { quantileOfSorted, sortedKnown } from '../../statistics';
import { cellNumber, type Cell, type Gaps } from '../../table/cells';
import { recordCell, recordNumber } from '../../table/record';
import type { Row } from '../../values';
import { listNames } from '../../words';
import type { Route } from './operations';

export interface Attribute {
  name: string;
  isNumber: boolean;
}

export interface Part {
  /** Its name in the table, if it has one. */
  id: Cell;
  /** For each attribute. */
  cells: Cell[];
  route: Route;
}

const LONGEST_TEXT = 2000;
const KNOTS = 33;
/** Letters beyond these are mostly endings, as in anodised and anodising. */
const STEM = 5;
const WORD = /\p{Script=Han}+|\d+(?:\.\d+)?|[^\P{L}\p{Script=Han}]+/gu;

export function checkedLength(cell: Cell, name: string): Cell {
  if (typeof cell !== 'string' || cell.length <= LONGEST_TEXT) return cell;
  throw mustBe('too-large', `'${name}'`, `at most ${LONGEST_TEXT} characters`, cell);
}

/** A field that is left out may be misspelt, and a route planned without its requirements would look right. */
export function cellsOf(record: Row, attributes: Attribute[], gaps: Gaps): Cell[] {
  const absent = attributes.flatMap(({ name }) => (Object.hasOwn(record, name) ? [] : name));
  if (absent.length > 0) {
    const message = `The part lacks ${listNames(absent)}. It has ${listNames(Object.keys(record))}. Send '' for an attribute that is empty.`;
    throw new MachiningError('bad-record', message);
  }
  return attributes.map(({ name, isNumber }) => {
    if (!isNumber) return checkedLength(recordCell(record, name, gaps), name);
    const value = recordNumber(record, name, gaps);
    return Number.isNaN(value) ? null : value;
  });
}

export const recordOf = (cells: Cell[], attributes: Attribute[]): Row =>
  Object.fromEntries(attributes.map(({ name }, i) => [name, cells[i]]));

/** The different words and numbers of a plain text. Chinese has no spaces, so there each pair of characters counts. */
export function wordsOf(text: string): string[] {
  const words = (text.match(WORD) ?? []).flatMap((word) => {
    if (!/\p{Script=Han}{2}/u.test(word)) return /\d/.test(word) ? word : word.slice(0, STEM);
    return Array.from(word).flatMap((character, i, all) => (i > 0 ? all[i - 1] + character : []));
  });
  return [...new Set(words)];
}

/** Quantiles, each once, from the least value to the most. */
export function knotsOf(cells: Cell[]): number[] {
  const sorted = sortedKnown(cells.map(cellNumber));
  const knots = Array.from({ length: KNOTS }, (_, i) => quantileOfSorted(sorted, i / (KNOTS - 1)));
  return sorted.length > 0 ? [...new Set(knots)] : [0];
}

/** A number's place among the knots, from 0 to 1. Quantities and sizes are too lopsided to be used as they are. */
export function rankOf(value: number, knots: number[]): number {
  const above = knots.findIndex((knot) => knot > value);
  if (above <= 0) return Number(above < 0);
  return (above - (knots[above] - value) / (knots[above] - knots[above - 1])) / (knots.length - 1);
}
