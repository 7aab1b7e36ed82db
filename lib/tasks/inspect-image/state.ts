import type { Alignment } from './alignment';
import type { Frame } from './frame';
import type { PartClass } from './method';
import type { AutoState } from './method-auto';
import type { PaperState } from './method-paper';
import type { Planes } from './planes';
import type { Quality } from './quality';
import type { ScoreScale } from './score-scale';

export interface InspectState {
  frame: Frame;
  alignment: Alignment;
  /** Each with the mean thumbnail of its parts. */
  classes: (PartClass & { standard: Planes })[];
  leastQuality: Quality;
  /** The least and the most width over height among the pictures that were taught. */
  proportions: number[];
  /** The worst match with the standard part among them. */
  worstMismatch: number;
  judge: AutoState | PaperState;
  /** Absent where no class passes. */
  scoring?: { scale: ScoreScale; goodScores: Float64Array };
}
