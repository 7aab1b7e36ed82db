import { MachiningError } from '../errors';
import { parseNumber, plainDigits } from '../values';

export const DECIMAL_MARKS = ['point', 'comma'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** A mark before exactly three digits may as well be grouping thousands. */
const UNCLEAR = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const NUMBER_WITH: Record<DecimalMark, RegExp> = {
  point: /^[+-]?([1-9]\d{0,2}(,\d{3})+|\d*)\.\d+(e[+-]?\d+)?$/i,
  comma: /^[+-]?([1-9]\d{0,2}(\.\d{3})+|\d*),\d+(e[+-]?\d+)?$/i,
};
const GROUPED_WITH: Record<DecimalMark, RegExp> = {
  point: /^[+-]?[1-9]\d{0,2}(,\d{3})+$/,
  comma: /^[+-]?[1-9]\d{0,2}(\.\d{3})+$/,
};

const LONG = /^-?(0|[1-9]\d{0,14})\.\d{1,30}$/;
const NUMBER_LIKE = /^[\d０-９\s'’.,．eE+＋−–－-]{1,60}$/;
/** How a file keeps Excel from dropping leading zeros. */
const EXCEL_TEXT = /^="(.*)"$/;

/** Thousands set off by spaces or apostrophes. */
const SPACED = /^[+-]?[1-9]\d{0,2}([\s'’]\d{3})+([.,]\d+)?$/;

const [MINUS, POINT, ZERO] = Array.from('-.0', (mark) => mark.charCodeAt(0));
/** So many digits make a whole number that is exact, and one division then rounds just as `Number` does. */
const LONGEST_SHORT = 15;

/** Most cells are like -12.5, and this reads those in a third of the time. Any other, such as 007, gives NaN. */
function shortNumber(cell: string, mayHavePoint: boolean): number {
  const { length } = cell;
  const first = Number(cell.charCodeAt(0) === MINUS);
  if (length === first || length > LONGEST_SHORT) return mayHavePoint && LONG.test(cell) ? Number(cell) : NaN;
  let digits = 0;
  let unit = 0;
  for (let at = first; at < length; at++) {
    const code = cell.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9 && (digits > 0 || unit > 0 || at === first)) {
      digits = 10 * digits + (code - ZERO);
      unit *= 10;
    } else if (code === POINT && mayHavePoint && unit === 0 && at > first && at < length - 1) unit = 1;
    else return NaN;
  }
  return (first ? -digits : digits) / (unit || 1);
}

/** Rewrites a file's numbers with a decimal point, and notices where the file leaves their meaning open. */
export class DecimalMarks {
  private readonly proven = new Set<DecimalMark>();
  private pointIsSure: boolean;
  private readonly firstUnclear = new Map<DecimalMark, string>();

  constructor(private readonly stated: DecimalMark | undefined) {
    this.pointIsSure = stated === 'point';
  }

  /** A number where that is quickly seen, and otherwise the text, with a number in it written plainly. */
  read(cell: string, place: () => string): string | number {
    const number = shortNumber(cell, this.pointIsSure);
    if (!Number.isNaN(number)) return number;
    const text = cell.trim().replace(EXCEL_TEXT, '$1');
    if (!NUMBER_LIKE.test(text)) return text;
    const signed = plainDigits(text).replace(/^([^-+]+)-$/, '-$1');
    const plain = this.plain(SPACED.test(signed) ? signed.replace(/[\s'’]/g, '') : signed, place);
    return Number.isNaN(parseNumber(plain)) ? text : plain;
  }

  private plain(text: string, place: () => string): string {
    if (this.stated) {
      if (!NUMBER_WITH[this.stated].test(text) && !GROUPED_WITH[this.stated].test(text)) return text;
      return rewrite(text, this.stated);
    }
    const commaAt = text.lastIndexOf(',');
    if (commaAt < 0 && this.proven.has('point')) return text;
    const mark = commaAt > text.lastIndexOf('.') ? 'comma' : 'point';
    if (!NUMBER_WITH[mark].test(text)) return text;
    if (!UNCLEAR.test(text)) this.proven.add(mark);
    else if (!this.firstUnclear.has(mark)) this.firstUnclear.set(mark, `In ${place()}, '${text.trim()}'`);
    this.pointIsSure = this.proven.has('point');
    return rewrite(text, mark);
  }

  /** Call when every cell has been seen. */
  check(): void {
    const { proven, firstUnclear } = this;
    const commaInDoubt = !proven.has('comma') || proven.has('point');
    const pointInDoubt = proven.has('comma') && !proven.has('point');
    const doubt = (commaInDoubt && firstUnclear.get('comma')) || (pointInDoubt && firstUnclear.get('point'));
    if (!doubt) return;
    throw new MachiningError('bad-table', `${doubt} could have decimals or thousands. Set decimal to point or comma.`);
  }
}

const rewrite = (text: string, mark: DecimalMark): string =>
  mark === 'point' ? text.replaceAll(',', '') : text.replaceAll('.', '').replace(',', '.');
