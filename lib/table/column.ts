import { atLeast } from '../buffers';
import { mustBe, type MachiningError } from '../errors';
import { cellNumber, standsForNoNumber, type Cell } from './cells';
import { isDate } from './dates';

const AMOUNT = /^\p{Sc}?\s?[+-]?\d+([.,]\d+)?\s?([\p{L}\p{Sc}%°][\p{L}/²³]{0,6})?$/u;
const unitOf = (text: string) => AMOUNT.test(text) && text.replace(/[\d.,+\s-]/g, '');

const isWord = (cell: Cell) => typeof cell === 'string' && !standsForNoNumber(cell);

/** One column's cells in typed arrays. Text is stored once for each distinct value. */
export class Column {
  length = 0;
  private numbers = new Float64Array(64);
  /** Per row, 1 + the index into `texts`, or 0. It ends after the last row with text. */
  private codes = new Int32Array(0);
  /** Each once, in order of appearance. */
  readonly texts: string[] = [];
  private readonly codeOf = new Map<string, number>();
  private numberCount = 0;
  private wordCount = 0;

  constructor(
    readonly name: string,
    private readonly nameRow: (row: number) => string,
  ) {}

  push(cell: Cell): void {
    if (this.length === this.numbers.length) this.numbers = atLeast(this.numbers, this.length + 1);
    const number = cellNumber(cell);
    this.numbers[this.length] = number;
    if (!Number.isNaN(number)) this.numberCount++;
    else if (isWord(cell)) this.wordCount++;
    if (typeof cell === 'string') {
      if (!this.codeOf.has(cell)) this.codeOf.set(cell, this.texts.push(cell));
      this.codes = atLeast(this.codes, this.length + 1);
      this.codes[this.length] = this.codeOf.get(cell) ?? 0;
    }
    this.length++;
  }

  /** What most of its cells are. A stray word among numbers is a fault, not a category. */
  get kind(): 'number' | 'text' | 'empty' {
    if (this.numberCount + this.wordCount === 0) return this.texts.length > 0 ? 'text' : 'empty';
    return this.numberCount >= this.wordCount || this.holdsAmounts ? 'number' : 'text';
  }

  /** Numbers that all carry one unit. Taken for names, they would be learned badly or left out without a word. */
  private get holdsAmounts(): boolean {
    const unit = this.texts.length > 2 && unitOf(this.texts[0]);
    return Boolean(unit) && this.texts.every((text) => unitOf(text) === unit);
  }

  /** Empty, or dates or serial numbers: nothing to learn from, unless the user names the column. */
  get isLabel(): boolean {
    if (this.kind !== 'text') return this.kind === 'empty';
    return isDate(this.texts[0]) || this.texts.length > Math.max(this.wordCount / 2, 10);
  }

  has(text: string): boolean {
    return this.codeOf.has(text);
  }

  cell(row: number): Cell {
    if (row < this.codes.length && this.codes[row]) return this.texts[this.codes[row] - 1];
    return Number.isNaN(this.numbers[row]) ? null : this.numbers[row];
  }

  /** Every cell as a category's name, with null for a gap. */
  asCategories(): (string | null)[] {
    return Array.from({ length: this.length }, (_, row) => this.cell(row)?.toString() ?? null);
  }

  /** Every cell as a number, with NaN for a gap. */
  asNumbers(): Float64Array {
    const numbers = this.numbers.slice(0, this.length);
    if (this.wordCount === 0) return numbers;
    const row = numbers.findIndex((value, at) => Number.isNaN(value) && isWord(this.cell(at)));
    const error = this.badCell(row, 'a number', this.cell(row));
    const advice = this.holdsAmounts ? 'Move the unit to the header' : 'If that marks a gap, list it in missingValues';
    error.message += `. ${advice}; if the column holds names, list it in categories.`;
    throw error;
  }

  badCell(row: number, expected: string, value: unknown): MachiningError {
    return mustBe('bad-value', `In ${this.nameRow(row)}, column '${this.name}'`, expected, value);
  }
}
