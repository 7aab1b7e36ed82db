// Finds the parts most like a new one. Each different value of an attribute is compared once.
import { cellNumber, type Cell } from '../../table/cells';
import { rankOf, wordsOf, type Part } from './attributes';
import { LEAST_SAY, type Measure } from './likeness';
import { plainText } from './operations';

export interface Neighbour {
  part: Part;
  distance: number;
  /** For each attribute, 1 if the values differ, and then by how much, from 0 to 1. */
  gaps: Float64Array;
}

/** How far apart a number and a gap are. */
const UNKNOWN_GAP = 0.5;

/** Writes how far each of the values is from a new one. */
type Ruler = (cell: Cell, gaps: Float64Array) => void;

function numberRuler(values: Cell[], knots: number[]): Ruler {
  const rank = (cell: Cell) => (cell === null ? NaN : rankOf(cellNumber(cell), knots));
  const ranks = Float64Array.from(values, rank);
  return (cell, gaps) => {
    const own = rank(cell);
    for (let i = 0; i < ranks.length; i++) {
      const gap = Math.abs(ranks[i] - own);
      gaps[i] = Number.isNaN(gap) ? UNKNOWN_GAP : gap;
    }
  };
}

/** The share of two texts' words that only one of them has, with each word counted by its say. */
function textRuler(values: Cell[], says: Map<string, number>): Ruler {
  const holders = new Map<string, number[]>();
  const totals = new Float64Array(values.length);
  values.forEach((value, i) => {
    for (const word of wordsOf(String(value))) {
      holders.getOrInsert(word, []).push(i);
      totals[i] += says.get(word) ?? LEAST_SAY;
    }
  });
  return (cell, gaps) => {
    let own = 0;
    gaps.fill(0);
    for (const word of wordsOf(String(cell))) {
      const say = says.get(word) ?? LEAST_SAY;
      own += say;
      for (const i of holders.get(word) ?? []) gaps[i] += say;
    }
    // Texts that have only idle words are near, whatever those are.
    for (let i = 0; i < gaps.length; i++) {
      gaps[i] = Math.max(0, own + totals[i] - 2 * gaps[i]) / (own + totals[i] - gaps[i] + 1);
    }
  };
}

function indexAttribute(cells: Cell[], measure: Measure) {
  const keyOf = (cell: Cell) => ('knots' in measure ? cell : plainText(cell));
  const places = new Map<Cell, number>();
  const valueOf = Int32Array.from(cells, (cell) => places.getOrInsert(keyOf(cell), places.size));
  const values = [...places.keys()];
  const ruler = 'knots' in measure ? numberRuler(values, measure.knots) : textRuler(values, new Map(measure.says));
  const gaps = new Float64Array(values.length);
  /** Its `gaps` hold until the next call. */
  return (cell: Cell) => {
    const key = keyOf(cell);
    const same = places.get(key) ?? -1;
    ruler(key, gaps);
    if (same >= 0) gaps[same] = 0;
    return { valueOf, same, gaps };
  };
}

/** The places of the least values, least first. Among equals the later comes first, as tables end with the newest. */
function leastOf(values: Float64Array, count: number): number[] {
  const least: number[] = [];
  let worst = Infinity;
  for (let i = values.length - 1; i >= 0; i--) {
    if (values[i] >= worst) continue;
    let at = Math.min(least.length, count - 1);
    for (; at > 0 && values[least[at - 1]] > values[i]; at--) least[at] = least[at - 1];
    least[at] = i;
    if (least.length === count) worst = values[least[count - 1]];
  }
  return least;
}

export class PartIndex {
  private readonly comparers: ReturnType<typeof indexAttribute>[];
  private readonly distances: Float64Array;

  constructor(
    readonly parts: Part[],
    measures: Measure[],
  ) {
    this.comparers = measures.map((measure, at) =>
      indexAttribute(
        parts.map(({ cells }) => cells[at]),
        measure,
      ),
    );
    this.distances = new Float64Array(parts.length);
  }

  nearest(cells: Cell[], weights: Float64Array, count: number): Neighbour[] {
    const distances = this.distances.fill(0);
    const compared = this.comparers.map((compare, at) => compare(cells[at]));
    compared.forEach(({ valueOf, same, gaps }, at) => {
      const [atAll, byHowMuch] = [weights[2 * at], weights[2 * at + 1]];
      for (let i = 0; i < distances.length; i++) {
        if (valueOf[i] !== same) distances[i] += atAll + byHowMuch * gaps[valueOf[i]];
      }
    });
    return leastOf(distances, count).map((i) => {
      const own = new Float64Array(weights.length);
      compared.forEach(({ valueOf, same, gaps }, at) => {
        own[2 * at] = Number(valueOf[i] !== same);
        own[2 * at + 1] = gaps[valueOf[i]];
      });
      return { part: this.parts[i], distance: distances[i], gaps: own };
    });
  }
}
