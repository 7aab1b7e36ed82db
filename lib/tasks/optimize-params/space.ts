// Settings as points for the learners. A number runs from 0 to 1 over what was tried, and a category has a coordinate
// for each level.
import { sum } from '../../statistics';
import type { Row } from '../../values';
import { isCategory, type CategoryInput } from '../input-columns';

export interface NumberFactor {
  name: string;
  low: number;
  high: number;
}

export type Factor = NumberFactor | CategoryInput;

/** A value for each factor. That of a category is the index of its level, or -1 for an unknown one. */
export type Values = ArrayLike<number>;

/** Points that lie nearer to each other are as good as the same settings. */
export const LEAST_DIFFERENCE = 0.15;

const widthOf = (factor: Factor) => (isCategory(factor) ? factor.levels.length : 1);

/** A factor that never changed has no say. */
export const scalingOf = ({ low, high }: NumberFactor): { factor: number; offset: number } =>
  low < high ? { factor: 1 / (high - low), offset: low / (low - high) } : { factor: 0, offset: 0.5 };

export class Space {
  readonly width: number;
  /** The factor behind each coordinate. */
  readonly factorOf: number[];
  private readonly scalings: ReturnType<typeof scalingOf>[];

  constructor(readonly factors: Factor[]) {
    this.width = sum(factors.map(widthOf));
    this.factorOf = factors.flatMap((factor, i) => Array<number>(widthOf(factor)).fill(i));
    this.scalings = factors.map((factor) => (isCategory(factor) ? { factor: 0, offset: 0 } : scalingOf(factor)));
  }

  pointOf(values: Values): Float64Array {
    const { factors, scalings } = this;
    const point = new Float64Array(this.width);
    for (let i = 0, at = 0; i < factors.length; at += widthOf(factors[i++])) {
      const factor = factors[i];
      if (!isCategory(factor)) point[at] = values[i] * scalings[i].factor + scalings[i].offset;
      // Two levels then lie as far apart as the ends of a number's range.
      else if (values[i] >= 0) point[at + values[i]] = Math.SQRT1_2;
      else point.fill(Math.SQRT1_2 / factor.levels.length, at, at + factor.levels.length);
    }
    return point;
  }

  settingsOf(values: Values): Row {
    return Object.fromEntries(
      this.factors.map((factor, i) => [factor.name, isCategory(factor) ? factor.levels[values[i]] : values[i]]),
    );
  }
}
