// How far apart two parts are. Each attribute adds one weight if its values differ at all, and another by how much.
import { addTo, evenlySpread } from '../../statistics';
import { knotsOf, wordsOf, type Attribute, type Part } from './attributes';
import { plainText } from './operations';

/** For numbers, the knots that rank them. For text, the words that have more than the least say. */
export type Measure = { knots: number[] } | { says: [word: string, say: number][] };

/** For a part that was made before, and for a new one. */
export type ByKind = Record<'repeat' | 'new', number>;

export interface Likeness {
  measures: Measure[];
  /** Two for each attribute. */
  weights: Float64Array;
  /** The distance over which a neighbour's vote falls by a factor of e. */
  softness: ByKind;
  /** How far from the nearest other a past part usually is, and is at most. */
  distances: { usual: number; furthest: number };
}

export const LEAST_SAY = 0.1;
const MOST_COUNTED = 5000;
/** A chi-squared that chance seldom reaches. */
const BY_CHANCE = 8;

/** A word has a say as far as it goes with some operation: anodised does, and a customer's name does not. */
function saysOf(texts: string[], stepSets: Set<string>[]): [string, number][] {
  const overall = new Map<string, number>();
  const byWord = new Map<string, { count: number; steps: Map<string, number> }>();
  texts.forEach((text, i) => {
    for (const step of stepSets[i]) addTo(overall, step, 1);
    for (const word of wordsOf(text)) {
      const own = byWord.getOrInsertComputed(word, () => ({ count: 0, steps: new Map() }));
      own.count++;
      for (const step of stepSets[i]) addTo(own.steps, step, 1);
    }
  });
  const total = texts.length;
  return [...byWord].flatMap(([word, { count, steps }]): [string, number][] => {
    let strength = 0;
    for (const [step, routes] of overall) {
      const [usual, own] = [routes / total, (steps.get(step) ?? 0) / count];
      const chiSquared = (count * total * (own - usual) ** 2) / ((total - count) * usual * (1 - usual));
      if (chiSquared > BY_CHANCE) strength += ((own - usual) * (total / (total - count))) ** 2;
    }
    return strength > 0 ? [[word, LEAST_SAY + Math.sqrt(strength)]] : [];
  });
}

export function measuresOf(attributes: Attribute[], parts: Part[]): Measure[] {
  const counted = evenlySpread(parts, MOST_COUNTED);
  const stepSets = counted.map(({ route }) => new Set(route));
  return attributes.map(({ isNumber }, at) =>
    isNumber
      ? { knots: knotsOf(parts.map(({ cells }) => cells[at])) }
      : {
          says: saysOf(
            counted.map(({ cells }) => plainText(cells[at])),
            stepSets,
          ),
        },
  );
}
