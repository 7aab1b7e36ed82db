import { indexOfMost } from './statistics';

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** The dot product of two such vectors is their cosine. All zeros stay so. */
export function unitLength(vector: Float64Array): Float64Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

export function squaredDistance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] - b[i]) * (a[i] - b[i]);
  return total;
}

/** Up to `most` of the points, each as far as can be from those before, and for every point the nearest of them. */
export function farthestFirst(points: Float64Array[], most: number): { chosen: number[]; nearest: Int32Array } {
  const distances = new Float64Array(points.length).fill(Infinity);
  const nearest = new Int32Array(points.length);
  const chosen: number[] = [];
  for (let next = 0; chosen.length < most && distances[next] > 0; next = indexOfMost(distances)) {
    for (let i = 0; i < points.length; i++) {
      const distance = squaredDistance(points[i], points[next]);
      if (distance >= distances[i]) continue;
      distances[i] = distance;
      nearest[i] = chosen.length;
    }
    chosen.push(next);
  }
  return { chosen, nearest };
}
