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

const WHOLE = /^-?(0|[1-9]\d{0,14})$/;
const PLAIN = /^-?(0|[1-9]\d{0,14})(\.\d{1,30})?$/;
const NUMBER_LIKE = /^[\d０-９\s'’.,．eE+＋−–－-]{1,60}$/;
/** How a file keeps Excel from dropping leading zeros. */
const EXCEL_TEXT = /^="(.*)"$/;

/** Thousands set off by spaces or apostrophes. */
const SPACED = /^[+-]?[1-9]\d{0,2}([\s'’]\d{3})+([.,]\d+)?$/;

/** Rewrites a file's numbers with a decimal point, and notices where the file leaves their meaning open. */
export class DecimalMarks {
  private readonly proven = new Set<DecimalMark>();
  private readonly firstUnclear = new Map<DecimalMark, string>();

  constructor(private readonly stated: DecimalMark | undefined) {}

  /** A number where that is quickly seen, and otherwise the text, with a number in it written plainly. */
  read(cell: string, place: () => string): string | number {
    if (this.pointIsSure ? PLAIN.test(cell) : WHOLE.test(cell)) return Number(cell);
    const text = cell.trim().replace(EXCEL_TEXT, '$1');
    if (!NUMBER_LIKE.test(text)) return text;
    const signed = plainDigits(text).replace(/^([^-+]+)-$/, '-$1');
    const plain = this.plain(SPACED.test(signed) ? signed.replace(/[\s'’]/g, '') : signed, place);
    return Number.isNaN(parseNumber(plain)) ? text : plain;
  }

  private get pointIsSure(): boolean {
    return this.stated ? this.stated === 'point' : this.proven.has('point');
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
