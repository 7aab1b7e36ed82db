import { countsOf, mean } from '../../statistics';
import { bleu, editSimilarity } from '../../validation/sequence-metrics';
import { bestOf, tally } from './consensus';
import type { Operations, Route } from './operations';

const EXAMPLES = 5;

export const similarities = (proposed: Route[], truths: Route[]): number[] =>
  proposed.map((route, i) => editSimilarity(route, truths[i]));

export const scoreOf = (proposed: Route[], truths: Route[]) => ({
  similarity: mean(similarities(proposed, truths)),
  bleu: bleu(proposed.map((candidate, i) => ({ candidate, references: [truths[i]] }))),
  exact: mean(proposed.map((route, i) => Number(route === truths[i]))),
});

/** The guesses that ignore the part: the commonest route, and of the common ones that most like the rest. */
export function blindGuesses(routes: Route[]): Record<'commonest' | 'central', Route> {
  const common = tally(Array.from(countsOf(routes), ([route, weight]) => ({ route, weight })));
  const sample = tally(routes.map((route, i) => ({ route, weight: Number(i % Math.ceil(routes.length / 24) === 0) })));
  return { commonest: common[0].route, central: bestOf(tally([...common, ...sample])) };
}

/** Proposed routes beside the real ones, from the best to the worst. */
export function examplesOf(parts: { id: unknown; route: Route }[], proposed: Route[], operations: Operations) {
  const ranked = parts
    .map((part, i) => ({ part, own: proposed[i], similarity: editSimilarity(proposed[i], part.route) }))
    .sort((a, b) => b.similarity - a.similarity);
  const places = Array.from({ length: EXAMPLES }, (_, i) => Math.round((i * (ranked.length - 1)) / (EXAMPLES - 1)));
  return Array.from(new Set(places), (place) => {
    const { part, own, similarity } = ranked[place];
    return { part: part.id, proposed: operations.decode(own), actual: operations.decode(part.route), similarity };
  });
}
