// Whether a picture can be judged at all. Every limit is relative to the pictures that were taught.
import type { Reason } from '../../results';
import { median, quantile } from '../../statistics';
import type { Planes } from './planes';

/** More is better for each. */
export interface Quality {
  brightness: number;
  /** The share of pixels that are not burnt out. */
  unclipped: number;
  /** 1 over the brightness, so that too much light is a shortfall like the others. */
  dimness: number;
  contrast: number;
  sharpness: number;
}

const FLAWS: { measure: keyof Quality; share: number; code: string; message: string }[] = [
  { measure: 'brightness', share: 0.5, code: 'too-dark', message: 'Is the lens covered, or the light off?' },
  { measure: 'unclipped', share: 0.7, code: 'overexposed', message: 'Has the light or the exposure changed?' },
  { measure: 'dimness', share: 0.5, code: 'overexposed', message: 'Has the light or the exposure changed?' },
  { measure: 'contrast', share: 0.4, code: 'blank', message: 'Is the part missing, or the lens covered?' },
  { measure: 'sharpness', share: 0.75, code: 'blurred', message: 'Is the camera out of focus, or the lens dirty?' },
];
const BURNT_OUT = 250;
const [NEAR, FAR] = [2, 8];

const square = (value: number) => value * value;

/** Changes over a short distance against those over a longer one. Fourth powers let edges count, and noise hardly. */
function sharpnessOf({ values, width, height }: Planes): number {
  let near = 0;
  let far = 0;
  for (let y = 0; y < height - FAR; y++) {
    for (let i = y * width + (y % 3), end = (y + 1) * width - FAR; i < end; i += 3) {
      const nearSquare = square(values[i + NEAR] - values[i]) + square(values[i + NEAR * width] - values[i]);
      const farSquare = square(values[i + FAR] - values[i]) + square(values[i + FAR * width] - values[i]);
      if (Number.isNaN(nearSquare + farSquare)) continue;
      near += nearSquare * nearSquare;
      far += farSquare * farSquare;
    }
  }
  return (near / far) ** 0.25 || 0;
}

function sumsOf(levels: Float32Array) {
  const sums = { count: 0, total: 0, squares: 0, unclipped: 0 };
  for (let i = 0; i < levels.length; i++) {
    const level = levels[i];
    if (Number.isNaN(level)) continue;
    sums.count++;
    sums.total += level;
    sums.squares += level * level;
    if (level < BURNT_OUT) sums.unclipped++;
  }
  return sums;
}

export function qualityOf(grey: Planes, thumbnail: Planes): Quality {
  const { count, total, squares, unclipped } = sumsOf(thumbnail.values);
  const brightness = Math.max(1, total / count);
  return {
    brightness,
    unclipped: unclipped / count,
    dimness: 1 / brightness,
    contrast: Math.sqrt(Math.max(0, squares / count - (total / count) ** 2)) / brightness,
    sharpness: sharpnessOf(grey),
  };
}

function limits(qualities: Quality[], limit: (values: number[], share: number) => number): Quality {
  const least = { ...qualities[0] };
  for (const { measure, share } of FLAWS) {
    least[measure] = limit(
      qualities.map((quality) => quality[measure]),
      share,
    );
  }
  return least;
}

/** For live pictures: clearly worse than the worst that was taught. */
export const liveLimits = (qualities: Quality[]): Quality =>
  limits(qualities, (values, share) => share * Math.min(...values));

/** For training pictures: clearly worse than the usual one, and far outside the spread of the rest. */
export const screeningLimits = (qualities: Quality[]): Quality =>
  limits(qualities, (values, share) => {
    const [low, high] = [quantile(values, 0.25), quantile(values, 0.75)];
    return Math.min(share * median(values), low * (low / high) ** 3 || 0);
  });

/** The first flaw only, since a dark picture is also blank and blurred. */
export function flawOf(quality: Quality, least: Quality): Reason | undefined {
  const flaw = FLAWS.find(({ measure }) => quality[measure] < least[measure]);
  return flaw && { code: flaw.code, message: `The picture is ${flaw.code.replace('-', ' ')}. ${flaw.message}` };
}
