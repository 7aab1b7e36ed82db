import type { TensorData } from '../../engine/engine';
import type { Attribute, Part } from './attributes';
import type { Line } from './calibration';
import type { ByKind, Likeness } from './likeness';
import type { Layout } from './network-inputs';
import type { RouteColumns } from './settings';

export interface PlanState {
  attributes: Attribute[];
  columns: RouteColumns;
  operations: string[];
  parts: Part[];
  /** How many of the parts came from a table. The rest came from `learn`. */
  fromTable: number;
  likeness: Likeness;
  layout: Layout;
  weights: TensorData[];
  /** The network's share of the vote. */
  shares: ByKind;
  confidence: Record<'route' | 'step', Line>;
}
