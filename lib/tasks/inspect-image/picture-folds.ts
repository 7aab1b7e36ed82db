// Splits pictures for validation so that no part is on both sides.
import { median } from '../../statistics';
import { dot, unitLength } from '../../vectors';
import type { Alignment } from './alignment';
import { meanPlane, type Planes } from './planes';

export const FOLDS = 5;
/** Two pictures whose markings correlate this well show the same part. */
const SAME_PART = 0.35;
/** Where parts lie anyhow, any two that happen to lie alike correlate well. */
const SAME_PART_LYING_ANYHOW = 0.8;
const BEYOND_CHANCE = 5;
const RADIUS = 2;

/** For each place, whether it is brighter than its surroundings, which no change of exposure alters. */
function markings(thumbnail: Planes): Planes {
  const { values, width, height } = thumbnail;
  const signs = values.map((value, i) => {
    const [x, y] = [i % width, Math.floor(i / width)];
    let excess = 0;
    for (let row = Math.max(0, y - RADIUS); row <= Math.min(height - 1, y + RADIUS); row++) {
      for (let column = Math.max(0, x - RADIUS); column <= Math.min(width - 1, x + RADIUS); column++) {
        excess += value - values[row * width + column] || 0;
      }
    }
    return Math.sign(excess);
  });
  return { ...thumbnail, values: signs };
}

/** Each picture's markings without those that all share, scaled so that a dot product is a correlation. */
function ownMarkings(thumbnails: Planes[]): Float64Array[] {
  const all = thumbnails.map(markings);
  const shared = meanPlane(all).values;
  return all.map(({ values }) => unitLength(Float64Array.from(values).map((sign, i) => sign - shared[i])));
}

/** Groups pictures that show the same part, closest pairs first. */
function partsOf(marked: Float64Array[], samePart: number): number[][] {
  const likenesses = marked.map((own, i) => Float64Array.from({ length: i }, (_, j) => dot(own, marked[j])));
  // Different parts of one shape are also alike, each pair by a little more or less.
  const chance = median(likenesses.map((row) => median(row.map(Math.abs))));
  const least = Math.max(samePart, BEYOND_CHANCE * chance);
  const pairs = likenesses.flatMap((row, i) =>
    [...row].flatMap((likeness, j) => (likeness >= least ? { i, j, likeness } : [])),
  );
  // Every fold needs its share, however alike the pictures are.
  const largest = Math.min(marked.length / 2, Math.max(8, marked.length / (2 * FOLDS)));
  const parts = marked.map((_, i) => [i]);
  for (const { i, j } of pairs.sort((a, b) => b.likeness - a.likeness)) {
    if (parts[i] === parts[j] || parts[i].length + parts[j].length > largest) continue;
    const joined = [...parts[j], ...parts[i]];
    for (const member of joined) parts[member] = joined;
  }
  return [...new Set(parts)];
}

/** Each class is cut into blocks of neighbours, since pictures that were taken together share their light. */
export function pictureFolds(
  thumbnails: Planes[],
  labels: number[],
  placement: Alignment['placement'],
): { folds: number[]; parts: number } {
  const marked = ownMarkings(thumbnails);
  const folds = labels.map(() => 0);
  const samePart = placement === 'free' ? SAME_PART_LYING_ANYHOW : SAME_PART;
  let parts = 0;
  for (const label of new Set(labels)) {
    const members = labels.flatMap((own, i) => (own === label ? i : []));
    let placed = 0;
    for (const part of partsOf(
      members.map((i) => marked[i]),
      samePart,
    )) {
      // Classes start at different folds, so that those of one or two pictures do not all land in the first.
      for (const k of part) folds[members[k]] = (Math.floor((FOLDS * placed) / members.length) + label) % FOLDS;
      placed += part.length;
      parts++;
    }
  }
  return { folds, parts };
}
