// Whether past parts had values like a new part's.
import type { Reason } from '../../results';
import { addTo, countsOf, mean } from '../../statistics';
import { cellNumber, type Cell } from '../../table/cells';
import { listNames } from '../../words';
import { missingInput, outOfRange, unseenCategory } from '../reports';
import { knotsOf, wordsOf, type Attribute } from './attributes';
import { plainText } from './operations';

/** A gap is a value of its own, such as no requirements, where this share of past parts had one. */
const USUAL_GAPS = { text: 0.01, number: 0.1 };
/** Something new is remarkable if a smaller share of past parts brought one of their own. */
const RARELY_NEW = { value: 0.03, word: 0.3 };
/** How far beyond the values of training one is still trusted, in shares of their range. */
const SLACK = 0.25;

export interface Familiarity {
  doubt(cell: Cell): Reason | undefined;
  /** The words that no past part had. */
  newWords(cell: Cell): string[];
}

function ofNumbers(name: string, cells: Cell[]): Familiarity {
  const knots = knotsOf(cells);
  const [low, high] = [knots[0], knots[knots.length - 1]];
  const isBeyond = (value: number) => Math.max(low - value, value - high) > SLACK * (high - low);
  return {
    doubt: (cell) => (isBeyond(cellNumber(cell)) ? outOfRange(name, cellNumber(cell), low, high) : undefined),
    newWords: () => [],
  };
}

function ofTexts(name: string, cells: Cell[]): Familiarity {
  const values = countsOf(cells.map(plainText));
  const words = new Map<string, number>();
  const lone: string[][] = [];
  for (const [text, count] of values) {
    const own = wordsOf(text);
    for (const word of own) addTo(words, word, count);
    if (count === 1) lone.push(own);
  }
  const isRare = (test: (own: string[]) => boolean) => lone.filter(test).length < RARELY_NEW.word * cells.length;
  const isLone = (word: string) => words.get(word) === 1;
  // Sizes and drawing numbers may be new in every text, while the words round them never are.
  const hasDigit = (word: string) => /\d/.test(word);
  const watches = [false, true].map((digits) =>
    isRare((own) => own.some((word) => hasDigit(word) === digits && isLone(word))),
  );
  const watchesWhole = isRare((own) => own.every(isLone));
  const newWords = (cell: Cell) => wordsOf(plainText(cell)).filter((word) => !words.has(word));
  return {
    newWords,
    doubt(cell) {
      const text = plainText(cell);
      if (values.has(text)) return undefined;
      const unknown = newWords(cell);
      const isAllNew = unknown.length === wordsOf(text).length && watchesWhole;
      if (isAllNew || lone.length < RARELY_NEW.value * cells.length) return unseenCategory(name, String(cell));
      const watched = unknown.filter((word) => watches[Number(hasDigit(word))]);
      const spelled = watched.map((word) => new RegExp(`${word}\\p{Ll}*`, 'u').exec(text)?.[0] ?? word);
      return watched.length > 0
        ? { code: 'unfamiliar', message: `'${name}' has ${listNames(spelled)}, which no past part had.` }
        : undefined;
    },
  };
}

export function familiarityOf({ name, isNumber }: Attribute, cells: Cell[]): Familiarity {
  const known = (isNumber ? ofNumbers : ofTexts)(name, cells);
  const gapsAreUsual = mean(cells.map((cell) => Number(cell === null))) >= USUAL_GAPS[isNumber ? 'number' : 'text'];
  return {
    ...known,
    doubt: (cell) => (cell !== null ? known.doubt(cell) : gapsAreUsual ? undefined : missingInput(name)),
  };
}
