// Chooses the route that is most like all the likely ones. It needs fewer corrections than the likeliest does.
import { addTo, sum } from '../../statistics';
import { align, editSimilarity } from '../../validation/sequence-metrics';
import type { Route } from './operations';

export interface Vote {
  route: Route;
  weight: number;
}

const MOST_VOTES = 24;
/** Of the heaviest vote. */
const NEGLIGIBLE = 0.005;

/** Each route once, heaviest first, with weights that add up to `total`. */
export function tally(votes: Vote[], total = 1): Vote[] {
  const weights = new Map<Route, number>();
  for (const { route, weight } of votes) if (route) addTo(weights, route, weight);
  const ranked = [...weights].sort((a, b) => b[1] - a[1]);
  const kept = ranked.slice(0, MOST_VOTES).filter(([, weight]) => weight > NEGLIGIBLE * ranked[0][1]);
  const scale = total / sum(kept.map(([, weight]) => weight));
  return kept.map(([route, weight]) => ({ route, weight: weight * scale }));
}

export const blend = (network: Vote[], retrieval: Vote[], networkShare: number): Vote[] =>
  tally([...tally(network, networkShare), ...tally(retrieval, 1 - networkShare)]);

/** The edit similarity to the true route that is to be expected, if that is drawn from the votes. */
export const agreementWith = (route: Route, votes: Vote[]): number =>
  votes.reduce((total, vote) => total + vote.weight * editSimilarity(route, vote.route), 0);

/** The voted routes, each weighted by its agreement, best first. */
export const byAgreement = (votes: Vote[]): Vote[] =>
  votes.map(({ route }) => ({ route, weight: agreementWith(route, votes) })).sort((a, b) => b.weight - a.weight);

export const bestOf = (votes: Vote[]): Route => byAgreement(votes)[0].route;

/** For each step, the weight of the votes that have it at about that place. */
export function supportOf(route: Route, votes: Vote[]): number[] {
  const support = Array<number>(route.length).fill(0);
  for (const vote of votes) {
    align(route, vote.route).forEach((place, step) => (support[step] += place < 0 ? 0 : vote.weight));
  }
  return support;
}
