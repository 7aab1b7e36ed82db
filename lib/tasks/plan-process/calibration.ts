// Turns agreement among the votes into how right routes and steps turned out on held-out parts.
import { clamp, mean, sum } from '../../statistics';

export interface Line {
  slope: number;
  offset: number;
}

/** Where agreement hardly varies, the slope stays near 1. */
const STIFFNESS = 0.5;

export function fitLine(agreements: number[], outcomes: number[]): Line {
  const [x, y] = [mean(agreements), mean(outcomes)];
  const together = sum(agreements.map((value, i) => (value - x) * (outcomes[i] - y)));
  const slope = Math.max(0, (together + STIFFNESS) / (sum(agreements.map((value) => (value - x) ** 2)) + STIFFNESS));
  return { slope, offset: y - slope * x };
}

export const calibrated = ({ slope, offset }: Line, agreement: number): number =>
  clamp(offset + slope * agreement, 0, 1);
