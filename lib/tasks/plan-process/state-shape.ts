import { doubles, either, flag, list, number, numbers, object, optional, pair, text, texts } from '../../store/shape';
import { tensors } from '../common-shapes';
import type { Cell } from '../../table/cells';
import type { Line } from './calibration';
import type { ByKind } from './likeness';
import type { PlanState } from './state';

const cell = either<Cell>(number, text);
const byKind = object<ByKind>({ repeat: number, new: number });
const line = object<Line>({ slope: number, offset: number });
const knots = object<{ knots: number[] }>({ knots: numbers });
const says = object<{ says: [string, number][] }>({ says: list(pair(text, number)) });

export const stateShape = object<PlanState>(
  {
    attributes: list(object({ name: text, isNumber: flag })),
    columns: object({
      route: optional(text),
      separator: optional(text),
      part: optional(text),
      sequence: optional(text),
    }),
    operations: list(text, 1),
    parts: list(object({ id: cell, cells: list(cell), route: text }), 1),
    fromTable: number,
    likeness: object({
      measures: list(either(knots, says)),
      weights: doubles,
      softness: byKind,
      distances: object({ usual: number, furthest: number }),
    }),
    layout: object({
      isPaper: flag,
      classes: number,
      texts: list(object({ at: number, alphabet: texts, filters: number, share: number })),
      numbers: list(object({ at: number, knots: numbers })),
    }),
    weights: tensors,
    shares: byKind,
    confidence: object({ route: line, step: line }),
  },
  ({ attributes, likeness }) => attributes.length === likeness.measures.length,
);
