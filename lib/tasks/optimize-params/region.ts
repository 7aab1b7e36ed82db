// The settings that trials have covered. Every setting may be within its range and their combination still untried.
import { factorise, triangle, whiten } from '../../learners/cholesky';
import { mean, quantile } from '../../statistics';
import { farthestFirst, squaredDistance } from '../../vectors';

export interface Region {
  /** The ellipsoid round the trials: their mean, the factor of their covariance, and its squared radius. */
  centre: Float64Array;
  factor: Float64Array;
  radius: number;
  /** Some of the trials, and how far from the nearest of them a point may lie, squared. */
  anchors: Float64Array[];
  reach: number;
}

const MOST_ANCHORS = 300;
/** Gives a direction in which the trials never moved some thickness. */
const LEAST_VARIANCE = 1e-3;
/** Of the squared radius, and of the squared usual distance between neighbouring trials. */
const [RADIUS_SLACK, REACH_SLACK] = [1.3, 2];
/** Squared, for each setting. */
const LEAST_REACH = 0.15 ** 2;

const leverage = ({ centre, factor }: Pick<Region, 'centre' | 'factor'>, point: Float64Array) => {
  const offsets = point.slice();
  for (let i = 0; i < offsets.length; i++) offsets[i] -= centre[i];
  return whiten(factor, 0, offsets);
};

export function regionOf(points: Float64Array[], settings: number): Region {
  // Spread evenly, so that a much-used setting does not pull the ellipsoid in on itself.
  const anchors = farthestFirst(points, MOST_ANCHORS).chosen.map((row) => points[row]);
  const centre = anchors[0].map((_, i) => mean(anchors.map((point) => point[i])));
  const factor = new Float64Array(triangle(centre.length));
  centre.forEach((_, i) => {
    for (let j = 0; j <= i; j++) {
      const covariance = mean(anchors.map((point) => (point[i] - centre[i]) * (point[j] - centre[j])));
      factor[triangle(i) + j] = covariance + (i === j ? LEAST_VARIANCE : 0);
    }
  });
  factorise(factor, centre.length);
  const radius =
    RADIUS_SLACK * points.reduce((most, point) => Math.max(most, leverage({ centre, factor }, point)), 1e-9);
  const spacings = anchors.map((point) =>
    Math.min(...anchors.map((other) => squaredDistance(point, other) || Infinity)),
  );
  const reach = Math.max(REACH_SLACK * quantile(spacings, 0.75), settings * LEAST_REACH);
  return { centre, factor, radius, anchors, reach };
}

/** 0 inside the region, and the more the further outside. */
export function beyond(region: Region, point: Float64Array): number {
  const { anchors, reach, radius } = region;
  let nearest = Infinity;
  for (let i = 0; i < anchors.length && nearest > reach; i++)
    nearest = Math.min(nearest, squaredDistance(anchors[i], point));
  return Math.max(0, nearest / reach - 1) + Math.max(0, leverage(region, point) / radius - 1);
}
