import { doubles, flag, list, number, object, oneOf, optional, text } from '../../store/shape';
import { sigmoidNetwork } from '../common-shapes';
import type { GreenState } from './grader';
import type { Indicator } from './indicators';

const indicator = object<Indicator>({
  name: text,
  weight: number,
  better: oneOf('lower', 'higher'),
  least: number,
  most: number,
  median: number,
  low: number,
  high: number,
  logarithmic: flag,
  decade: number,
});

export const stateShape = object<GreenState>({
  indicators: list(indicator, 1),
  clusters: object({ centres: list(doubles, 1), width: number, fuzziness: number }),
  network: optional(sigmoidNetwork),
});
