// One result, ready to be learned: its repeated readings merged, its values scaled, and its trials split into folds.
import { MachiningError } from '../../errors';
import { featuresOfRows, type Features } from '../../learners/features';
import { deviation, mean, range } from '../../statistics';
import { contiguousFolds, rowsIn, type Folds } from '../../validation/folds';
import type { Space } from './space';
import { valuesOf, type Trials } from './trials';

/** Learners see a result less `centre` and over `spread`, after taking its logarithm if `logarithmic`. */
export interface Scale {
  logarithmic: boolean;
  centre: number;
  spread: number;
}

export interface Problem {
  name: string;
  space: Space;
  /** One for each case: the readings of one group at one setting. */
  points: Float64Array[];
  features: Features;
  readings: number[][];
  means: Float64Array;
  folds: Folds;
  /** The cases of each fold's fit, and last those of the fit that is kept. */
  rowSets: Int32Array[];
}

export interface ScaledProblem extends Problem {
  scale: Scale;
  target: Float64Array;
}

const LEAST_CASES = 4;
/** More units than this are a log, whose neighbours are alike. Fewer are an experiment, often sorted by a setting. */
const MOST_DEALT = 200;

export const toScale = ({ logarithmic, centre, spread }: Scale, value: number): number =>
  ((logarithmic ? Math.log(Math.max(value, 0)) : value) - centre) / spread;

export function fromScale({ logarithmic, centre, spread }: Scale, scaled: number): number {
  const value = centre + spread * scaled;
  return logarithmic ? Math.exp(Math.min(value, 700)) : value;
}

export function scaleOf(values: Float64Array, logarithmic: boolean): Scale {
  const taken = logarithmic ? values.map(Math.log) : values;
  return { logarithmic, centre: mean(taken), spread: deviation(taken) || 1 };
}

export function scaled(problem: Problem, logarithmic: boolean): ScaledProblem {
  const scale = scaleOf(problem.means, logarithmic);
  return { ...problem, scale, target: problem.means.map((value) => toScale(scale, value)) };
}

function foldsOf(units: Int32Array, kind: string): Folds {
  const folds = contiguousFolds(units.length, units, false);
  const count = folds.learnsFrom.length;
  const description = (how: string) => `${count} folds of whole ${kind} (${folds.independent} in all), ${how}`;
  if (folds.independent > MOST_DEALT) return { ...folds, description: description('in blocks of neighbours') };
  return { ...folds, ofRow: units.map((unit) => unit % count), description: description('dealt out in turn') };
}

/** The rows that measured a result, in one list for each group and setting. */
export function casesOf(trials: Trials, values: Float64Array): number[][] {
  const measured = [...range(values.length)].filter((row) => !Number.isNaN(values[row]));
  return [...Map.groupBy(measured, (row) => `${valuesOf(trials, row).join()} ${trials.group?.values[row]}`).values()];
}

export function problemOf(trials: Trials, { name, values }: Trials['results'][number], space: Space): Problem {
  const cases = casesOf(trials, values);
  const settingOf = ([row]: number[]) => valuesOf(trials, row).join();
  const settings = Map.groupBy(cases, settingOf);
  if (settings.size < LEAST_CASES) {
    const message = `'${name}' was measured at ${settings.size} different settings, and training needs ${LEAST_CASES}. The command suggest proposes more.`;
    throw new MachiningError('too-little-data', message);
  }
  const readings = cases.map((rows) => rows.map((row) => values[row]));
  const means = Float64Array.from(readings, mean);
  if (deviation(means) <= 1e-12 * Math.abs(means[0])) {
    throw new MachiningError('too-little-data', `'${name}' is the same at every setting. Take it out of targets.`);
  }
  const groups = Map.groupBy(cases, ([row]) => trials.group?.values[row]);
  const units = [...(groups.size > 1 ? groups : settings).values()];
  const unitOf = new Map(units.flatMap((own, unit) => own.map((each) => [each, unit])));
  const folds = foldsOf(
    Int32Array.from(cases, (each) => unitOf.get(each) ?? 0),
    groups.size > 1 ? 'groups' : 'settings',
  );
  const points = cases.map(([row]) => space.pointOf(valuesOf(trials, row)));
  const rowSets = [...folds.learnsFrom.map((others) => rowsIn(folds, others)), range(cases.length)];
  return { name, space, points, features: featuresOfRows(points), readings, means, folds, rowSets };
}
