// How far a window's profile lies from the examples of a class, against how far its held-out windows did.
import { columnOf, rowOf, type Matrix } from '../../learners/features';
import { clamp, deviation, evenlySpread, mean, meanSquare, quantile, range } from '../../statistics';
import { thresholdFor } from '../../validation/calibration';
import type { Fold } from './folds';
import { heldOutBy } from './lesson';

export interface ClassMemory {
  examples: Float32Array[];
  /** For each trait, the class's mean and deviation. */
  centre: Float64Array;
  spread: Float64Array;
  /** For each trait, how far held-out windows usually lay from their nearest examples. */
  leeway: Float64Array;
  /** The distances of held-out windows. */
  distances: Float64Array;
}

/** One neighbour would add its own noise to every difference. */
const NEIGHBOURS = 5;
const MOST_VALUES = 100_000;
const MOST_TRIALS = 1000;
/** No trait is taken to be steadier than this share of its deviation, so that one that is rarely stirred may stir. */
const LEAST_SHARE = 0.05;
const LEAST_LEEWAY = 1e-4;
/** A few odd windows in training may not put the limit beyond this many times the usual worst. */
const WIDEST_LIMIT = 1.5;

/** The profile less the mean of its nearest examples. */
function differences(profile: Float32Array, examples: Float32Array[], scale: Float64Array): Float64Array {
  const weights = scale.slice();
  for (let i = 0; i < weights.length; i++) weights[i] = 1 / (scale[i] * scale[i]);
  const wanted = clamp(examples.length >> 2, 1, NEIGHBOURS);
  const nearest: { example: Float32Array; squares: number }[] = [];
  let bound = Infinity;
  for (const example of examples) {
    let squares = 0;
    for (let i = 0; i < profile.length && squares < bound; i++) {
      squares += (profile[i] - example[i]) * (profile[i] - example[i]) * weights[i];
    }
    if (squares >= bound) continue;
    nearest[Math.min(nearest.length, wanted - 1)] = { example, squares };
    nearest.sort((a, b) => a.squares - b.squares);
    bound = nearest[wanted - 1]?.squares ?? Infinity;
  }
  const offsets = new Float64Array(profile);
  for (const { example } of nearest) for (let i = 0; i < offsets.length; i++) offsets[i] -= example[i] / nearest.length;
  return offsets;
}

/** In leeways, for each trait. */
export function departuresOf({ examples, leeway }: ClassMemory, profile: Float32Array): Float64Array {
  const offsets = differences(profile, examples, leeway);
  for (let i = 0; i < offsets.length; i++) offsets[i] /= leeway[i];
  return offsets;
}

/** Fourth powers let one trait that is far out count as much as many that are slightly so. */
export const distanceOf = (departures: Float64Array): number =>
  Math.sqrt(Math.sqrt(meanSquare(departures.map((value) => value * value))));

export const limitOf = ({ distances }: ClassMemory, falseAlarmRate: number): number =>
  Math.max(1, Math.min(thresholdFor(distances, falseAlarmRate), WIDEST_LIMIT * quantile(distances, 0.95)));

function rememberClass(profiles: Matrix, isOwn: (row: number) => boolean, folds: Fold[], floor: Float64Array) {
  const own = [...range(profiles.rows)].filter(isOwn);
  const examplesOf = (rows: number[]) =>
    evenlySpread(rows, clamp(Math.floor(MOST_VALUES / profiles.width), 100, 2000)).map((row) => rowOf(profiles, row));
  const examples = examplesOf(own);
  const perTrait = (summary: (values: Float64Array) => number) =>
    floor.map((_, trait) => summary(new Float64Array(examples.map((example) => example[trait]))));
  const spread = perTrait(deviation).map((value, trait) => Math.max(value, floor[trait]));

  const seen = folds.map(({ learnsFrom }) => examplesOf([...learnsFrom].filter(isOwn)));
  const foldOf = heldOutBy(folds, (fold) => fold);
  const tried = evenlySpread(own, MOST_TRIALS);
  const trial = (scale: Float64Array) => {
    const offsets = tried.map((row) => differences(rowOf(profiles, row), seen[foldOf[row]], scale));
    const squares = floor.map((_, trait) => offsets.reduce((total, each) => total + each[trait] * each[trait], 0));
    const leewayOf = (total: number, count: number, trait: number) =>
      Math.max(Math.sqrt(Math.max(total, 0) / count), floor[trait]);
    return {
      leeway: squares.map((total, trait) => leewayOf(total, tried.length, trait)),
      // A new window has had no say in the leeway, so neither may these.
      distances: Float64Array.from(offsets, (each) =>
        distanceOf(each.map((offset, i) => offset / leewayOf(squares[i] - offset * offset, tried.length - 1, i))),
      ),
    };
  };
  return { examples, centre: perTrait(mean), spread, ...trial(trial(spread).leeway) };
}

export function rememberClasses(
  profiles: Matrix,
  labels: Uint8Array,
  classCount: number,
  folds: Fold[],
): ClassMemory[] {
  const floor = Float64Array.from(range(profiles.width), (trait) =>
    Math.max(LEAST_SHARE * deviation(columnOf(profiles, trait)), LEAST_LEEWAY),
  );
  return Array.from({ length: classCount }, (_, label) =>
    rememberClass(profiles, (row) => labels[row] === label, folds, floor),
  );
}
