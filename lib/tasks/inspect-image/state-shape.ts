import {
  bytes,
  doubles,
  either,
  flag,
  floats,
  list,
  number,
  numbers,
  object,
  oneOf,
  optional,
  text,
} from '../../store/shape';
import { tensors } from '../common-shapes';
import type { KernelClassifier } from '../../learners/kernel-classifier';
import type { Backbone } from './backbone';
import type { AutoState } from './method-auto';
import type { PaperState } from './method-paper';
import type { Planes } from './planes';
import type { ScoreScale } from './score-scale';
import { BACKBONE_SCALINGS, type Area } from './settings';
import type { InspectState } from './state';

const area = object<Area>({ left: number, top: number, right: number, bottom: number });
const planes = object<Planes>({ width: number, height: number, values: floats, step: number });
const scale = object<ScoreScale>({ zero: number, unit: number });

const backbone = object<Backbone>({
  onnx: bytes,
  input: object({ channelsLast: flag, channels: number, height: number, width: number }),
  scaling: oneOf(...BACKBONE_SCALINGS),
  brightness: number,
  layers: list(object({ name: text, shape: numbers })),
});

const classifier = object<KernelClassifier>({
  centre: doubles,
  scale: doubles,
  examples: list(floats),
  width: number,
  classes: list(object({ prior: number, weights: doubles })),
  temperature: number,
  familiarWithin: number,
});

const auto = object<AutoState>({
  method: oneOf('auto'),
  backbone: optional(backbone),
  projection: object({ dimensions: number, centre: floats, axes: floats }),
  detector: optional(
    object({
      anomaly: object({
        gaussians: object({ means: floats, factors: floats }),
        memories: list(floats),
        usual: list(floats),
      }),
      spotter: optional(object({ centre: doubles, scale: doubles, members: list(tensors) })),
      blend: object({ scales: list(scale), shares: numbers, mixed: scale, rare: number }),
    }),
  ),
  classifier: optional(classifier),
});

export const stateShape = object<InspectState>(
  {
    frame: object({ width: number, height: number, cell: number, crop: area, inspect: list(area), ignore: list(area) }),
    alignment: object({ placement: oneOf('none', 'fixed', 'free'), standard: planes }),
    classes: list(object({ name: text, passes: flag, standard: planes }), 1),
    leastQuality: object({
      brightness: number,
      unclipped: number,
      dimness: number,
      contrast: number,
      sharpness: number,
    }),
    proportions: list(number, 2),
    worstMismatch: number,
    judge: either(auto, object<PaperState>({ method: oneOf('paper'), weights: tensors })),
    scoring: optional(object({ scale, goodScores: doubles })),
  },
  // A part must never pass for want of the means to score it.
  ({ classes, judge, scoring }) =>
    !classes.some(({ passes }) => passes) ||
    (scoring !== undefined && (judge.method === 'paper' || judge.detector !== undefined)),
);
