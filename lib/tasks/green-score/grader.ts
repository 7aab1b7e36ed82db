// From the indicators' values to a grade.
import { membershipsOf, type FuzzyClusters } from '../../learners/fuzzy-clusters';
import { runNetwork, type SigmoidNetwork } from '../../learners/sigmoid-network';
import { clamp, indexOfMost } from '../../statistics';
import { boundedBurden, decimalScaled, weighted, type Indicator } from './indicators';

export const GRADES = ['excellent', 'good', 'poor'] as const;
export const GRADE_VALUES = [0.2, 0.5, 0.8];
/** Where each grade's values begin, and where the last ends. */
const GRADE_EDGES = [0, 0.35, 0.65, 1];

export interface GreenState {
  /** Their weights sum to 1. */
  indicators: Indicator[];
  /** In the order of the grades. */
  clusters: FuzzyClusters;
  /** Only the paper has one. */
  network: SigmoidNetwork | undefined;
}

export interface Grading {
  score: number;
  grade: (typeof GRADES)[number];
  value: number;
}

export const scaledRow = (indicators: Indicator[], values: ArrayLike<number>, isPaper: boolean): Float64Array => {
  const scale = isPaper ? decimalScaled : boundedBurden;
  return new Float64Array(indicators.map((indicator, i) => scale(indicator, values[i])));
};

/** The network takes each indicator from -1 to 1, since it could hardly learn from the paper's narrow decimals. */
export const networkScaling = ({ least, most }: Indicator): { factor: number; offset: number } =>
  least < most ? { factor: 2 / (most - least), offset: (least + most) / (least - most) } : { factor: 0, offset: 0 };

export const networkInputs = (indicators: Indicator[], values: ArrayLike<number>): Float64Array =>
  new Float64Array(indicators.map(networkScaling).map(({ factor, offset }, i) => values[i] * factor + offset));

export const scoreOfBurdens = (indicators: Indicator[], burdens: ArrayLike<number>): number =>
  clamp(100 * (1 - weighted(indicators, burdens)), 0, 100);

export function grade(state: GreenState, values: ArrayLike<number>): Grading & { memberships: Float64Array } {
  const { indicators, clusters, network } = state;
  const row = scaledRow(indicators, values, network !== undefined);
  const memberships = membershipsOf(clusters, row);
  if (network) {
    const value = runNetwork(network, networkInputs(indicators, values));
    const rank = Number(value >= GRADE_EDGES[1]) + Number(value >= GRADE_EDGES[2]);
    return { score: 100 * (1 - value), grade: GRADES[rank], value, memberships };
  }
  const rank = indexOfMost(memberships);
  const blend = GRADE_VALUES.reduce((total, each, i) => total + each * memberships[i], 0);
  const value = clamp(blend, GRADE_EDGES[rank], GRADE_EDGES[rank + 1] - 1e-3);
  return { score: scoreOfBurdens(indicators, row), grade: GRADES[rank], value, memberships };
}
