// The votes of similar past parts.
import type { Vote } from './consensus';
import type { ByKind } from './likeness';
import type { Neighbour } from './part-index';

export const NEIGHBOURS = 40;

export const kindOf = ([nearest]: Neighbour[]): keyof ByKind => (nearest.distance === 0 ? 'repeat' : 'new');

export const votesOf = (neighbours: Neighbour[], softness: number): Vote[] =>
  neighbours.map(({ part, distance }) => ({
    route: part.route,
    weight: Math.exp((neighbours[0].distance - distance) / softness),
  }));
