// Parts as the network takes them.
import { addTo, clamp, mean } from '../../statistics';
import { cellNumber, type Cell } from '../../table/cells';
import { knotsOf, rankOf, type Attribute, type Part } from './attributes';
import { plainText } from './operations';

export interface Layout {
  isPaper: boolean;
  /** The operations, and the edge. */
  classes: number;
  /** `at` is the attribute's place. `auto` gives each pair of characters the same `share`, however long its text. */
  texts: { at: number; alphabet: string[]; filters: number; share: number }[];
  numbers: { at: number; knots: number[] }[];
}

/** A part's texts, each as the share of every pair of characters in it, and its numbers. */
export interface EncodedPart {
  texts: Map<number, number>[];
  numbers: number[];
}

/** The paper's four attributes have these. */
const [FILTERS, FURTHER_FILTERS] = [[100, 200, 200, 300], 200];
/** A number is spread over ramps, so that a threshold is as easy to learn as a category. */
const RAMPS = 12;

export const numberWidth = ({ numbers }: Layout): number => numbers.length * (RAMPS + 1);

export function layoutOf(attributes: Attribute[], parts: Part[], classes: number, isPaper: boolean): Layout {
  const layout: Layout = { isPaper, classes, texts: [], numbers: [] };
  attributes.forEach(({ isNumber }, at) => {
    const cells = parts.map((part) => part.cells[at]);
    if (isNumber && !isPaper) return void layout.numbers.push({ at, knots: knotsOf(cells) });
    const texts = Array.from(new Set(cells), plainText);
    layout.texts.push({
      at,
      alphabet: [...new Set(texts.join(''))],
      filters: FILTERS[layout.texts.length] ?? FURTHER_FILTERS,
      share: 1 / Math.sqrt(mean(texts.map(({ length }) => length + 1))) / 2,
    });
  });
  return layout;
}

export class PartEncoder {
  private readonly codes: Map<string, number>[];

  constructor(private readonly layout: Layout) {
    this.codes = layout.texts.map(({ alphabet }) => new Map(alphabet.map((character, i) => [character, i + 1])));
  }

  /** A text has the code 0 at each end. Characters that training never saw are left out. */
  private pairsOf(cell: Cell, text: number): Map<number, number> {
    const { alphabet, share } = this.layout.texts[text];
    const codes = [
      0,
      ...Array.from(plainText(cell), (character) => this.codes[text].get(character) ?? 0).filter(Boolean),
      0,
    ];
    const pairs = new Map<number, number>();
    for (let i = 1; i < codes.length; i++) {
      const pair = codes[i - 1] * (alphabet.length + 1) + codes[i];
      addTo(pairs, pair, this.layout.isPaper ? 1 / (codes.length - 1) : share);
    }
    return pairs;
  }

  encode(cells: Cell[]): EncodedPart {
    const numbers = this.layout.numbers.flatMap(({ at, knots }) => {
      if (cells[at] === null) return [1, ...Array<number>(RAMPS).fill(0)];
      const rank = rankOf(cellNumber(cells[at]), knots);
      return [0, ...Array.from({ length: RAMPS }, (_, ramp) => 2 * clamp(rank * RAMPS - ramp, 0, 1) - 1)];
    });
    return { texts: this.layout.texts.map(({ at }, text) => this.pairsOf(cells[at], text)), numbers };
  }

  /** `room` is how many different pairs each text has a place for. */
  shapes(parts: number, room: number[]): number[][] {
    const numbers = numberWidth(this.layout);
    return [...room.flatMap((pairs) => [[2 * pairs], [parts, pairs]]), ...(numbers > 0 ? [[parts, numbers]] : [])];
  }

  /** Pairs that find no room are left out. */
  inputs(parts: EncodedPart[], room: number[]): Float32Array[] {
    const texts = room.flatMap((most, text) => {
      const base = this.layout.texts[text].alphabet.length + 1;
      const [pairs, shares] = [new Float32Array(2 * most), new Float32Array(parts.length * most)];
      const places = new Map<number, number>();
      parts.forEach((part, row) => {
        for (const [pair, share] of part.texts[text]) {
          const place = places.get(pair) ?? places.size;
          if (place === most) continue;
          places.set(pair, place);
          pairs[2 * place] = Math.floor(pair / base);
          pairs[2 * place + 1] = pair % base;
          shares[row * most + place] = share;
        }
      });
      return [pairs, shares];
    });
    return this.layout.numbers.length > 0
      ? [...texts, new Float32Array(parts.flatMap(({ numbers }) => numbers))]
      : texts;
  }
}
