// What the two methods have in common.
import type { Engine } from '../../engine/engine';
import type { OnnxExport } from '../task';
import type { Frame } from './frame';
import type { Planes } from './planes';
import type { InspectSettings } from './settings';
import type { View } from './view';

export interface PartClass {
  name: string;
  passes: boolean;
}

export interface Finding {
  /** Higher is worse, on the method's own scale. Absent where no class passes. */
  score?: number;
  /** For each class. */
  probabilities: number[];
  /** Whether the picture is like none of the classes. */
  unfamiliar: boolean;
  /** How suspect each place is, from 0, in the standard part's place. */
  heat?: Planes;
}

export interface Judge {
  look(view: View): Promise<Finding>;
  toOnnx?(): OnnxExport;
  dispose(): Promise<void>;
}

export interface Example {
  /** The index of its class. */
  label: number;
  passes: boolean;
  fold: number;
}

export interface Lesson {
  frame: Frame;
  classes: PartClass[];
  examples: Example[];
  /** The usual brightness of the pictures, from 0 to 255. */
  brightness: number;
  /** The views of these examples, in turn. */
  views(examples: Example[], progress: (done: number) => void): AsyncIterable<View>;
  settings: InspectSettings;
  engine: Engine;
  progress(this: void, done: number): void;
}

export interface Taught<State> {
  state: State;
  /** The finding for each example from a fit that had not seen it, where there is one. */
  heldOut: (Finding | undefined)[];
  validation: string;
  /** For the report. */
  figures: Record<string, unknown>;
}
