// Weighs the attributes so that each past part's neighbours, without it, make its own route as likely as can be.
import { minimise } from '../../learners/minimise';
import { evenlySpread, indexOfMost, quantile, sum } from '../../statistics';
import { softmax } from '../../validation/calibration';
import { editSimilarity } from '../../validation/sequence-metrics';
import { dot } from '../../vectors';
import type { Attribute, Part } from './attributes';
import { bestOf, tally } from './consensus';
import { measuresOf, type ByKind, type Likeness } from './likeness';
import { PartIndex, type Neighbour } from './part-index';
import { kindOf, NEIGHBOURS, votesOf } from './retrieval';

const [MOST_ASKED, CANDIDATES, ROUNDS] = [400, 100, 3];
/** How quickly a route stops counting as it gets less like the true one, in spreads of that likeness. */
const STRICTNESS = 4;
/** How hard each weight's logarithm is pulled towards 0, in parts. */
const PULL = 0.5;

const SOFTNESSES = [0.1, 0.5, 1, 2, 4];
/** A part that was made before keeps to its own routes, unless past repeats show that they vary. */
const USUAL_SOFTNESS: ByKind = { repeat: 0.1, new: 2 };

interface Case {
  gaps: Float64Array[];
  merits: number[];
}

function slopeAt(logs: Float64Array, cases: Case[]) {
  const weights = logs.map(Math.exp);
  const gradient = logs.map((log) => PULL * log);
  let loss = (PULL * dot(logs, logs)) / 2;
  for (const { gaps, merits } of cases) {
    const shares = softmax(
      gaps.map((each) => -dot(each, weights)),
      1,
    );
    const likelihood = sum(shares.map((share, i) => share * merits[i]));
    loss -= Math.log(likelihood);
    gaps.forEach((each, i) => {
      const pull = shares[i] * (merits[i] / likelihood - 1);
      for (let w = 0; w < each.length; w++) gradient[w] += pull * each[w] * weights[w];
    });
  }
  return { loss, gradient };
}

function chooseSoftness(trials: { part: Part; others: Neighbour[] }[], kind: keyof ByKind): number {
  const own = trials.filter(({ others }) => kindOf(others) === kind);
  const merits = SOFTNESSES.map((softness) => {
    const scores = own.map(({ part, others }) => editSimilarity(bestOf(tally(votesOf(others, softness))), part.route));
    return sum(scores) - Math.abs(Math.log(softness / USUAL_SOFTNESS[kind])) / 10;
  });
  return SOFTNESSES[indexOfMost(merits)];
}

export async function fitLikeness(
  attributes: Attribute[],
  parts: Part[],
): Promise<{ likeness: Likeness; index: PartIndex }> {
  const measures = measuresOf(attributes, parts);
  const index = new PartIndex(parts, measures);
  const asked = evenlySpread(parts, MOST_ASKED);
  const strangers = asked.map(
    ({ route }, i) => 1 - editSimilarity(route, asked[(i * 7 + (asked.length >> 1)) % asked.length].route),
  );
  const sharpness = STRICTNESS / Math.max(0.05, sum(strangers) / asked.length);
  let logs: Float64Array = new Float64Array(2 * attributes.length);
  const trialsAt = (weights: Float64Array, count: number) =>
    asked.map((part) => ({
      part,
      others: index.nearest(part.cells, weights, count).filter((other) => other.part !== part),
    }));
  // Each round's weights bring other parts near.
  for (let round = 0; round < ROUNDS; round++) {
    const cases = trialsAt(logs.map(Math.exp), CANDIDATES).flatMap(({ part, others }) => ({
      gaps: others.map(({ gaps }) => gaps),
      merits: others.map((other) => Math.exp(sharpness * (editSimilarity(other.part.route, part.route) - 1))),
    }));
    logs = (await minimise(logs, (point) => slopeAt(point, cases), 30, 0.01)).point;
  }
  const weights = logs.map(Math.exp);
  const trials = trialsAt(weights, NEIGHBOURS + 1).filter(({ others }) => others.length > 0);
  const softness = { repeat: chooseSoftness(trials, 'repeat'), new: chooseSoftness(trials, 'new') };
  const spacings = trials.map(({ others }) => others.find(({ distance }) => distance > 0)?.distance ?? 0);
  const distances = { usual: quantile([0, ...spacings], 0.9), furthest: Math.max(0, ...spacings) };
  return { likeness: { measures, weights, softness, distances }, index };
}
