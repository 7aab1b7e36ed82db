// The models that a result's prediction blends. They take a point, and give a scaled value.
import { predictForest } from '../../learners/forest';
import { meanAt, type GaussianProcess } from '../../learners/gaussian-process';
import { runNetwork, type SigmoidNetwork } from '../../learners/sigmoid-network';
import type { Forest } from '../../learners/trees';

/** The product of two coordinates, each counted from the middle. A second of -1 leaves the first alone. */
export type Term = [first: number, second: number];

export type Surface =
  | { name: 'quadratic'; terms: Term[]; weights: Float64Array }
  | { name: 'gaussian-process'; process: GaussianProcess }
  | { name: 'forest'; forest: Forest }
  | { name: 'network'; network: SigmoidNetwork };

export const termAt = (term: Term, point: Float64Array): number =>
  (2 * point[term[0]] - 1) * (term[1] < 0 ? 1 : 2 * point[term[1]] - 1);

/** Sigmoids learn best from inputs between -1 and 1. */
export function centred(point: Float64Array): Float64Array {
  const moved = point.slice();
  for (let i = 0; i < moved.length; i++) moved[i] = 2 * moved[i] - 1;
  return moved;
}

export function heightAt(surface: Surface, point: Float64Array): number {
  if (surface.name === 'gaussian-process') return meanAt(surface.process, point);
  if (surface.name === 'forest') return predictForest(surface.forest, point);
  if (surface.name === 'network') return runNetwork(surface.network, centred(point));
  const { terms, weights } = surface;
  let total = weights[terms.length];
  for (let i = 0; i < terms.length; i++) total += weights[i] * termAt(terms[i], point);
  return total;
}
