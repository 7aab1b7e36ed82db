// Finds how a part is shifted and turned against the standard part. Never its scale, which would hide a wrong size.
import { factorise, solve } from '../../learners/cholesky';
import { clamp, indexOfLeast, mean, median, quantile } from '../../statistics';
import { coarsen, compare, IN_PLACE, meanPlane, straighten, type Planes, type Pose } from './planes';

export interface Alignment {
  /** `fixed` for a part in a fixture, `free` for one that lies anyhow, `none` for a surface without a shape. */
  placement: 'none' | 'fixed' | 'free';
  /** The mean of the straightened thumbnails. */
  standard: Planes;
}

/** A part that is further out of its fixture is left there, and so fails. */
const MOST_SHIFT = 0.08;
const MOST_TURN = (8 * Math.PI) / 180;
const TRIAL_ANGLES = 36;
const TRIALS_REFINED = 4;
const MOST_STEPS = 12;

const mismatch = (plane: Planes, standard: Planes) => 1 - compare(plane.values, standard.values).correlation;

/** The Gauss-Newton step that moves a straightened plane onto the standard, whatever its brightness. */
function correction({ values }: Planes, { values: standard, width, height, step }: Planes): Pose {
  const { slope, offset } = compare(standard, values);
  const normal = new Float64Array(6);
  const pull = new Float64Array(3);
  // Angles count as the distance that they move a corner, so that one damping suits all three unknowns.
  const radius = Math.hypot(width, height) / 2;
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1, i = y * width + 1; x < width - 1; x++, i++) {
      const alongX = (standard[i + 1] - standard[i - 1]) / 2;
      const alongY = (standard[i + width] - standard[i - width]) / 2;
      const around = (alongY * (x - (width - 1) / 2) - alongX * (y - (height - 1) / 2)) / radius;
      const error = standard[i] - (values[i] - offset) / slope;
      if (!Number.isFinite(around + error)) continue;
      normal[0] += alongX * alongX;
      normal[1] += alongY * alongX;
      normal[2] += alongY * alongY;
      normal[3] += around * alongX;
      normal[4] += around * alongY;
      normal[5] += around * around;
      pull[0] += alongX * error;
      pull[1] += alongY * error;
      pull[2] += around * error;
    }
  }
  // A round part says nothing of its angle, and a bar nothing of its place along its length.
  const damping = 0.005 * (normal[0] + normal[2]) + 1e-12;
  for (const diagonal of [0, 2, 5]) normal[diagonal] += damping;
  factorise(normal, 3);
  const [x, y, turn] = solve(normal, pull);
  return { x: x * step, y: y * step, angle: turn / radius };
}

function refine(plane: Planes, standard: Planes, start: Pose, placement: Alignment['placement']) {
  const reach = placement === 'free' ? Infinity : MOST_SHIFT * plane.step * Math.max(plane.width, plane.height);
  const turn = placement === 'free' ? Infinity : MOST_TURN;
  const tryOut = (pose: Pose) => {
    const straight = straighten(plane, pose);
    return { pose, straight, mismatch: mismatch(straight, standard) };
  };
  let best = tryOut(start);
  for (let step = 0; step < MOST_STEPS; step++) {
    const { x, y, angle } = best.pose;
    const move = correction(best.straight, standard);
    if (Math.hypot(move.x, move.y, (move.angle * plane.step * plane.width) / 2) < 0.02 * plane.step) break;
    const next = tryOut({
      x: clamp(x + Math.cos(angle) * move.x - Math.sin(angle) * move.y, -reach, reach),
      y: clamp(y + Math.sin(angle) * move.x + Math.cos(angle) * move.y, -reach, reach),
      angle: clamp(angle + move.angle, -turn, turn),
    });
    if (next.mismatch >= best.mismatch) break;
    best = next;
  }
  return best;
}

/** The middle of what stands out from the background, measured from the middle of the frame. */
function centreOf({ values, width, height, step }: Planes): { x: number; y: number } {
  const background = median(values.filter((_, i) => i < width || i >= values.length - width || (i + 1) % width < 2));
  const weights = values.map((value) => (value - background) ** 2);
  const centre = (place: (i: number) => number) => step * mean(weights.map((weight, i) => weight * place(i)));
  const x = centre((i) => (i % width) - (width - 1) / 2) / mean(weights);
  const y = centre((i) => Math.floor(i / width) - (height - 1) / 2) / mean(weights);
  return { x: x || 0, y: y || 0 };
}

function likeliestStarts(coarse: Planes, standard: Planes): Pose[] {
  const [from, to] = [centreOf(standard), centreOf(coarse)];
  const trials = Array.from({ length: TRIAL_ANGLES }, (_, i) => {
    const angle = (2 * Math.PI * i) / TRIAL_ANGLES;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const pose = { x: to.x - cos * from.x + sin * from.y, y: to.y - sin * from.x - cos * from.y, angle };
    return { pose, mismatch: mismatch(straighten(coarse, pose), standard) };
  });
  const valleys = trials.filter((trial, i) =>
    [-1, 1].every((side) => trial.mismatch <= trials[(i + side + TRIAL_ANGLES) % TRIAL_ANGLES].mismatch),
  );
  const best = valleys.sort((a, b) => a.mismatch - b.mismatch).slice(0, TRIALS_REFINED);
  return best.map(({ pose }) => pose);
}

/** The pose, the thumbnail brought to the standard place, and 1 minus its correlation with the standard. */
export function align(thumbnail: Planes, { placement, standard }: Alignment) {
  if (placement === 'none') return { pose: IN_PLACE, straight: thumbnail, mismatch: 0 };
  const [coarse, coarseStandard] = [coarsen(thumbnail), coarsen(standard)];
  const starts = [IN_PLACE, ...(placement === 'free' ? likeliestStarts(coarse, coarseStandard) : [])];
  const rough = starts.map((start) => refine(coarse, coarseStandard, start, placement));
  // Fine detail tells apart the poses that look alike from afar.
  const closely = rough.map(({ pose }) => (rough.length > 1 ? mismatch(straighten(thumbnail, pose), standard) : 0));
  return refine(thumbnail, standard, rough[indexOfLeast(closely)].pose, placement);
}

function settle(thumbnails: Planes[], placement: Alignment['placement'], standard: Planes) {
  let mismatches: number[] = [];
  for (let round = 0; round < 3; round++) {
    const aligned = thumbnails.map((thumbnail) => align(thumbnail, { placement, standard }));
    standard = meanPlane(aligned.map(({ straight }) => straight));
    mismatches = aligned.map((result) => result.mismatch);
  }
  return { placement, standard, mismatch: quantile(mismatches, 0.75) };
}

/** Makes the standard part from good thumbnails, and finds out how parts are placed. */
export function learnAlignment(thumbnails: Planes[]): Alignment {
  const average = meanPlane(thumbnails);
  const fixed = settle(thumbnails, 'fixed', average);
  const typical = thumbnails[indexOfLeast(thumbnails.map((thumbnail) => mismatch(thumbnail, average)))];
  const free = fixed.mismatch > 0.05 ? settle(thumbnails, 'free', typical) : fixed;
  const { placement, standard, mismatch: left } = free.mismatch < 0.5 * fixed.mismatch ? free : fixed;
  return left < 0.25 ? { placement, standard } : { placement: 'none', standard: average };
}
