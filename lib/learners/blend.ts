import { indexOfLeast } from '../statistics';
import { dot } from '../vectors';

const ROUNDS = 10;

/**
 * Each candidate's share in the mix with the least held-out error, found by adding one tenth at a time
 * (Caruana's ensemble selection). Shares are never negative and sum to 1, so a mix cannot amplify errors.
 */
export function blendShares(heldOutErrors: Float64Array[]): number[] {
  const complete = (row: number) => heldOutErrors.every((errors) => !Number.isNaN(errors[row]));
  const rows = Uint8Array.from(heldOutErrors[0], (_, row) => Number(complete(row)));
  const candidates = heldOutErrors.map((errors) => errors.filter((_, row) => rows[row]));
  const squares = candidates.map((errors) => dot(errors, errors));
  const picks = candidates.map(() => 0);
  const mixed = new Float64Array(candidates[0].length);
  for (let round = 0; round < ROUNDS; round++) {
    const best = indexOfLeast(candidates.map((errors, i) => 2 * dot(mixed, errors) + squares[i]));
    candidates[best].forEach((error, row) => (mixed[row] += error));
    picks[best]++;
  }
  return picks.map((count) => count / ROUNDS);
}

/** The weighted sum of several candidates' values. */
export function mixOf(candidates: Float64Array[], shares: number[]): Float64Array {
  const mixed = new Float64Array(candidates[0].length);
  shares.forEach((share, i) => candidates[i].forEach((value, row) => (mixed[row] += share * value)));
  return mixed;
}
