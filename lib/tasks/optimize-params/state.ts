import type { Region } from './region';
import type { Response } from './response';
import type { RuleSet } from './rules';
import type { Trials } from './trials';

export interface OptimizeState {
  method: 'auto' | 'paper';
  trials: Trials;
  /** How many of the trials came from a table. They come first, and those that `learn` gathered follow. */
  fromTable: number;
  region: Region;
  /** For each result. */
  responses: Response[];
  ruleSets: RuleSet[];
}
