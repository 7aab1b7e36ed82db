// L-BFGS, for smooth losses.
import { dot } from './features';

export interface Slope {
  loss: number;
  gradient: Float64Array;
}

const MEMORY = 8;
const HALVINGS = 12;
/** It stops once a step gains less than this share of the loss. */
const SETTLED = 1e-5;

function addScaled(to: Float64Array, other: Float64Array, factor: number): Float64Array {
  for (let i = 0; i < to.length; i++) to[i] += factor * other[i];
  return to;
}

interface Bend {
  moved: Float64Array;
  turned: Float64Array;
  curvature: number;
}

/** The gradient, times the inverse curvature that the latest steps suggest. The newest comes first. */
function uphill(gradient: Float64Array, bends: Bend[]): Float64Array {
  const rest = gradient.slice();
  const shares = bends.map(({ moved, turned, curvature }) => {
    const share = dot(moved, rest) / curvature;
    addScaled(rest, turned, -share);
    return share;
  });
  const [newest] = bends;
  const scale = newest ? newest.curvature / dot(newest.turned, newest.turned) : 1 / Math.sqrt(dot(rest, rest));
  for (let i = 0; i < rest.length; i++) rest[i] *= scale;
  for (let i = bends.length - 1; i >= 0; i--) {
    const { moved, turned, curvature } = bends[i];
    addScaled(rest, moved, shares[i] - dot(turned, rest) / curvature);
  }
  return rest;
}

export async function minimise(
  start: Float64Array,
  slopeAt: (point: Float64Array) => Slope | Promise<Slope>,
  mostSteps: number,
  /** It also stops once a step gains less than this. */
  leastGain = 0,
): Promise<{ point: Float64Array; loss: number }> {
  const visit = async (point: Float64Array) => ({ point, ...(await slopeAt(point)) });
  let here = await visit(start);
  let bends: Bend[] = [];
  for (let step = 0; step < mostSteps && here.gradient.some(Boolean); step++) {
    const direction = uphill(here.gradient, bends);
    const promised = dot(direction, here.gradient);
    let next;
    for (let length = 1; !next && length > 2 ** -HALVINGS; length /= 2) {
      const tried = await visit(addScaled(here.point.slice(), direction, -length));
      if (tried.loss <= here.loss - 1e-4 * length * promised) next = tried;
    }
    if (!next) break;
    const moved = addScaled(next.point.slice(), here.point, -1);
    const turned = addScaled(next.gradient.slice(), here.gradient, -1);
    const curvature = dot(moved, turned);
    if (curvature > 0) bends = [{ moved, turned, curvature }, ...bends].slice(0, MEMORY);
    const gain = here.loss - next.loss;
    here = next;
    if (gain < Math.max(leastGain, SETTLED * here.loss)) break;
  }
  return here;
}
