import type { Input } from './channels';
import type { Clock } from './clock';
import type { ClassMemory } from './familiarity';
import type { Member } from './members';
import type { Stack } from './stack';

export interface DiagnoseState {
  inputs: Input[];
  window: number;
  stride: number;
  clock: Clock | undefined;
  sampleRate: number | undefined;
  /** The columns that training took for these. */
  label: string | undefined;
  group: string | undefined;
  classes: string[];
  /** The setting as it was in training. */
  healthy: string[];
  /** Empty, and without a stack, where there is one class. */
  members: Member[];
  stack: Stack | undefined;
  memories: ClassMemory[];
  /** For each channel, the least deviation that a window had. */
  quietest: Float64Array;
}
