// Weighs settings against the goals, and keeps all that a search has looked at.
import { clamp, normalDeviate } from '../../statistics';
import { excess, hasLimit, type Demand } from './demands';
import { decoderOf, type Domain } from './domains';
import { fromScale, toScale } from './problem';
import { beyond, type Region } from './region';
import { doubtAt, floored, unflooredAt, type Response } from './response';
import type { Space } from './space';

export interface Option {
  genes: Float64Array;
  values: Float64Array;
  point: Float64Array;
  /** For each demand. */
  outcomes: number[];
  /** How far it lies outside the tested region, beyond the limits, and within their margins. Each is 0 at best. */
  untested: number;
  violation: number;
  risk: number;
  /** For each demand with an aim, in its spreads. Lower is better. */
  costs: number[];
}

/** Staying where trials were comes first, then the limits, and then their margins. */
export const bySafety = (a: Option, b: Option): number =>
  a.untested - b.untested || a.violation - b.violation || a.risk - b.risk;

/** How far a prediction lies within a limit's margin: right on the limit, it would break it half of the time. */
function riskOf(outcome: number, { low, high }: Demand, { scale, lift }: Response, margin: number): number {
  const moved = (limit: number, side: number) => {
    const scaled = toScale(scale, limit);
    return Number.isFinite(scaled) ? fromScale(scale, scaled + lift + side * margin) : limit;
  };
  // A narrow band keeps its middle half.
  const most = (high - low) / 4;
  return excess(
    outcome,
    low > -Infinity ? clamp(moved(low, 1), low, low + most) : low,
    high < Infinity ? clamp(moved(high, -1), high - most, high) : high,
  );
}

export class Quest {
  readonly options: Option[] = [];
  readonly aims: Demand[];
  private readonly decoders: ((gene: number) => number)[];
  /** The width of a margin, in deviations. */
  private readonly caution: number;

  /** Without a region, any point of the domains will do. */
  constructor(
    readonly space: Space,
    readonly domains: Domain[],
    readonly demands: Demand[],
    private readonly responses: Response[],
    private readonly region: Region | undefined,
    confidence: number,
  ) {
    this.aims = demands.filter(({ aim }) => aim !== 0);
    this.decoders = domains.map(decoderOf);
    this.caution = normalDeviate(confidence);
  }

  assess(genes: Float64Array): Option {
    const { demands, responses, region, decoders } = this;
    const values = genes.slice();
    for (let i = 0; i < values.length; i++) values[i] = decoders[i](genes[i]);
    const point = this.space.pointOf(values);
    const option: Option = {
      genes,
      values,
      point,
      outcomes: [],
      untested: region ? beyond(region, point) : 0,
      violation: 0,
      risk: 0,
      costs: [],
    };
    for (const demand of demands) {
      const { index, isSetting, aim, low, high, spread } = demand;
      const unfloored = isSetting ? values[index] : unflooredAt(responses[index], point);
      const outcome = isSetting ? unfloored : floored(responses[index], unfloored);
      option.outcomes.push(outcome);
      option.violation += excess(outcome, low, high) / spread;
      // All settings that are predicted at the floor would tie, and a lone aim has no other to choose among them.
      if (aim !== 0) option.costs.push((aim * (this.aims.length > 1 ? outcome : unfloored)) / spread);
      if (isSetting || !hasLimit(demand)) continue;
      option.risk +=
        riskOf(outcome, demand, responses[index], this.caution * doubtAt(responses[index], point)) / spread;
    }
    this.options.push(option);
    return option;
  }
}
