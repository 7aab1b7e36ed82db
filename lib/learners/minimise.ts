// L-BFGS, for smooth losses.
import { dot } from '../vectors';

export interface Slope {
  loss: number;
  gradient: Float64Array;
}

const MEMORY = 8;
const HALVINGS = 12;
/** It stops once a step gains less than this share of the loss. */
const SETTLED = 1e-5;

/** Writes a + factor × b, and `to` may be either. */
function combine(to: Float64Array, a: Float64Array, factor: number, b: Float64Array): void {
  for (let i = 0; i < to.length; i++) to[i] = a[i] + factor * b[i];
}

interface Bend {
  moved: Float64Array;
  turned: Float64Array;
  curvature: number;
  share: number;
}

/** Writes the gradient times the inverse curvature that the latest steps suggest. The newest comes first. */
function uphill(direction: Float64Array, gradient: Float64Array, bends: Bend[]): void {
  direction.set(gradient);
  for (const bend of bends) {
    bend.share = dot(bend.moved, direction) / bend.curvature;
    combine(direction, direction, -bend.share, bend.turned);
  }
  const newest = bends.at(0);
  const scale = newest ? newest.curvature / dot(newest.turned, newest.turned) : 1 / Math.sqrt(dot(gradient, gradient));
  for (let i = 0; i < direction.length; i++) direction[i] *= scale;
  for (let i = bends.length - 1; i >= 0; i--) {
    const { moved, turned, curvature, share } = bends[i];
    combine(direction, direction, share - dot(turned, direction) / curvature, moved);
  }
}

/** `slopeAt` must not keep the point that it is given. It also stops once a step gains less than `leastGain`. */
export async function minimise(
  start: Float64Array,
  slopeAt: (point: Float64Array) => Slope | Promise<Slope>,
  mostSteps: number,
  leastGain = 0,
): Promise<{ point: Float64Array; loss: number }> {
  // Making a small array costs more than a small step, so all of them share one buffer.
  const buffer = new Float64Array(start.length * (2 * MEMORY + 3));
  let taken = 0;
  const vector = () => buffer.subarray(start.length * taken, start.length * ++taken);
  const [point, tried, direction] = [vector(), vector(), vector()];
  const bends: Bend[] = [];
  point.set(start);
  let here = await slopeAt(point);
  for (let step = 0; step < mostSteps && here.gradient.some(Boolean); step++) {
    uphill(direction, here.gradient, bends);
    const promised = dot(direction, here.gradient);
    let next;
    for (let length = 1; !next && length > 2 ** -HALVINGS; length /= 2) {
      combine(tried, point, -length, direction);
      const slope = await slopeAt(tried);
      if (slope.loss <= here.loss - 1e-4 * length * promised) next = slope;
    }
    if (!next) break;
    combine(direction, tried, -1, point);
    const curvature = dot(direction, next.gradient) - dot(direction, here.gradient);
    if (curvature > 0) {
      const { moved, turned } = (bends.length === MEMORY && bends.pop()) || { moved: vector(), turned: vector() };
      moved.set(direction);
      combine(turned, next.gradient, -1, here.gradient);
      bends.unshift({ moved, turned, curvature, share: 0 });
    }
    const gain = here.loss - next.loss;
    point.set(tried);
    here = next;
    if (gain < Math.max(leastGain, SETTLED * here.loss)) break;
  }
  return { point: point.slice(), loss: here.loss };
}
