// Pictures as planes of floats, and the ways in which they are shrunk and moved.
import type { Pixels, Size } from '../../pictures/picture';

/** One or more planes, each row by row. NaN marks a pixel that is not inspected. */
export interface Planes extends Size {
  values: Float32Array;
  /** How many of the frame's pixels one of these spans. */
  step: number;
}

/** Where the part lies, against the standard part: turned about the frame's middle, then shifted, in its pixels. */
export interface Pose {
  x: number;
  y: number;
  angle: number;
}

export const IN_PLACE: Pose = { x: 0, y: 0, angle: 0 };

const THUMBNAIL_SIDE = 128;

export function colourPlanes({ data, width, height }: Pixels, gain: number): Planes {
  const area = width * height;
  const values = new Float32Array(3 * area);
  for (let i = 0; i < area; i++) {
    values[i] = gain * data[3 * i];
    values[area + i] = gain * data[3 * i + 1];
    values[2 * area + i] = gain * data[3 * i + 2];
  }
  return { values, width, height, step: 1 };
}

export function greyPlane({ data, width, height }: Pixels, mask: Uint8Array): Planes {
  const values = new Float32Array(width * height);
  for (let i = 0; i < values.length; i++) {
    values[i] = mask[i] ? (data[3 * i] + data[3 * i + 1] + data[3 * i + 2]) / 3 : NaN;
  }
  return { values, width, height, step: 1 };
}

function shrink(plane: Planes, factor: number): Planes {
  const [width, height] = [plane.width, plane.height].map((side) => Math.floor(side / factor));
  const values = new Float32Array(width * height);
  const source = plane.values;
  const share = 1 / factor ** 2;
  for (let y = 0; y < height * factor; y++) {
    const row = Math.floor(y / factor) * width;
    for (let x = 0, from = y * plane.width; x < width; x++) {
      let total = 0;
      for (const end = from + factor; from < end; from++) total += source[from];
      values[row + x] += total * share;
    }
  }
  return { values, width, height, step: plane.step * factor };
}

export const thumbnailOf = (grey: Planes): Planes =>
  shrink(grey, Math.max(1, Math.round(Math.sqrt(grey.width * grey.height) / THUMBNAIL_SIDE)));

export const coarsen = (thumbnail: Planes): Planes => shrink(thumbnail, 4);

function within(place: number, last: number, bounce: number): number {
  if (place < 0) return Math.min(last, -bounce * place);
  return place > last ? Math.max(0, last - bounce * (place - last)) : place;
}

/**
 * Brings a part that lies in `pose` to the standard place. Quadratic B-splines soften every pixel alike, wherever it
 * falls between its neighbours; with linear ones, sharpness would come and go with the pose and look like a defect.
 * Mirroring what lies `beyond` the frame keeps a texture free of streaks, but far out it would double the part.
 */
export function straighten(planes: Planes, pose: Pose, beyond: 'edge' | 'mirrored' = 'edge'): Planes {
  const { values: source, width, height, step } = planes;
  const values = new Float32Array(source.length);
  const area = width * height;
  const bounce = beyond === 'mirrored' ? 1 : 0;
  const [cos, sin] = [Math.cos(pose.angle), Math.sin(pose.angle)];
  const [middleX, middleY] = [(width - 1) / 2, (height - 1) / 2];
  for (let y = 0; y < height; y++) {
    const startX = middleX + pose.x / step - cos * middleX - sin * (y - middleY);
    const startY = middleY + pose.y / step - sin * middleX + cos * (y - middleY);
    for (let x = 0; x < width; x++) {
      const fromX = within(startX + cos * x, width - 1, bounce);
      const fromY = within(startY + sin * x, height - 1, bounce);
      const column = (fromX + 0.5) | 0;
      const row = (fromY + 0.5) | 0;
      const left = column > 0 ? -1 : 0;
      const right = column < width - 1 ? 1 : 0;
      const up = row > 0 ? -width : 0;
      const down = row < height - 1 ? width : 0;
      const u = fromX - column;
      const v = fromY - row;
      const u0 = 0.5 * (0.5 - u) * (0.5 - u);
      const u1 = 0.75 - u * u;
      const v0 = 0.5 * (0.5 - v) * (0.5 - v);
      const v1 = 0.75 - v * v;
      const u2 = u0 + u;
      const v2 = v0 + v;
      for (let to = y * width + x, at = row * width + column; to < values.length; to += area, at += area) {
        values[to] =
          v0 * (u0 * source[at + up + left] + u1 * source[at + up] + u2 * source[at + up + right]) +
          v1 * (u0 * source[at + left] + u1 * source[at] + u2 * source[at + right]) +
          v2 * (u0 * source[at + down + left] + u1 * source[at + down] + u2 * source[at + down + right]);
      }
    }
  }
  return { ...planes, values };
}

/** The mean at each pixel, over the planes that have a value there. */
export function meanPlane(planes: Planes[]): Planes {
  const values = planes[0].values.map((_, i) => {
    let [total, count] = [0, 0];
    for (const plane of planes) {
      if (Number.isNaN(plane.values[i])) continue;
      total += plane.values[i];
      count++;
    }
    return total / count;
  });
  return { ...planes[0], values };
}

/** The straight line that best gives `b` from `a`, and their correlation, over the pixels that both have. */
export function compare(a: Float32Array, b: Float32Array): { slope: number; offset: number; correlation: number } {
  let count = 0;
  let sumA = 0;
  let sumB = 0;
  let squaresA = 0;
  let squaresB = 0;
  let products = 0;
  for (let i = 0; i < a.length; i++) {
    if (Number.isNaN(a[i] + b[i])) continue;
    count++;
    sumA += a[i];
    sumB += b[i];
    squaresA += a[i] * a[i];
    squaresB += b[i] * b[i];
    products += a[i] * b[i];
  }
  // A little variance of its own keeps a blank picture from dividing by zero.
  const varianceA = squaresA - sumA ** 2 / count + 1e-9 * count;
  const varianceB = squaresB - sumB ** 2 / count + 1e-9 * count;
  const covariance = products - (sumA * sumB) / count;
  const slope = covariance / varianceA || 0;
  const correlation = covariance / Math.sqrt(varianceA * varianceB) || 0;
  return { slope, offset: (sumB - slope * sumA) / count, correlation };
}
