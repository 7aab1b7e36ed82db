// Plans held-out parts, and from them weighs the network against retrieval.
import { MachiningError } from '../../errors';
import { seededRandom, shuffle } from '../../random';
import { deviation, indexOfMost, mean, range, sum } from '../../statistics';
import type { Cell } from '../../table/cells';
import { align, editSimilarity } from '../../validation/sequence-metrics';
import type { Part } from './attributes';
import { fitLine } from './calibration';
import { agreementWith, bestOf, blend, supportOf } from './consensus';
import { scoreOf, similarities, type blindGuesses } from './figures';
import type { ByKind } from './likeness';
import { decide, type Voices } from './planner';
import { kindOf } from './retrieval';

export interface Trial extends ReturnType<typeof blindGuesses> {
  part: Part;
  voices: Voices;
}

const FOLDS = 5;
/** Each fold costs a network, so no more are run than hold out this many parts. */
const ENOUGH_HELD_OUT = 300;
const MOST_HELD_OUT = 500;
const SHARES = [0, 0.15, 0.3, 0.45, 0.55, 0.7, 0.85, 1];
/** A part that was made before should get its own route, unless validation clearly speaks against that. */
const USUAL_SHARES: ByKind = { repeat: 0.15, new: 0.5 };
const LEAST_GAIN = 0.01;
/** In standard errors. */
const CLEAR = 2.5;

/** Parts of one group stay together. */
export function splitParts(parts: Part[], groups: Cell[], seed: number) {
  const units = [...Map.groupBy(range(parts.length), (i) => groups[i] ?? Symbol()).values()];
  if (units.length < FOLDS) {
    const message = `Training needs at least ${FOLDS} different parts or groups, and there are ${units.length}.`;
    throw new MachiningError('too-little-data', message);
  }
  const order = range(units.length);
  shuffle(order, seededRandom(seed));
  const count = Math.min(units.length, Math.max(FOLDS, Math.round(parts.length / MOST_HELD_OUT)));
  const folds = [];
  let heldOut = 0;
  for (let fold = 0; fold < count && heldOut < ENOUGH_HELD_OUT; fold++) {
    const own = new Set(
      Array.from(
        order.filter((_, i) => i % count === fold),
        (unit) => units[unit],
      ).flat(),
    );
    folds.push({
      heldOut: parts.filter((_, i) => own.has(i)).slice(0, 2 * MOST_HELD_OUT),
      seen: parts.filter((_, i) => !own.has(i)),
    });
    heldOut += own.size;
  }
  const whole = units.length < parts.length ? ', with each group kept whole' : '';
  return {
    folds,
    description: `${folds.length} of ${count} random shares of the parts, each planned from the others${whole}`,
  };
}

function chooseShare(trials: Trial[], kind: keyof ByKind): number {
  const own = trials.filter(({ voices }) => kindOf(voices.neighbours) === kind);
  const merits = SHARES.map((share) => {
    const scores = own.map(({ part, voices }) =>
      editSimilarity(bestOf(blend(voices.network, voices.retrieval, share)), part.route),
    );
    return sum(scores) - Math.abs(share - USUAL_SHARES[kind]);
  });
  return SHARES[indexOfMost(merits)];
}

function clearlyBeats(ours: number[], theirs: number[]): boolean {
  const gains = Float64Array.from(ours, (value, i) => value - theirs[i]);
  return mean(gains) > Math.max(LEAST_GAIN, (CLEAR * deviation(gains)) / Math.sqrt(gains.length - 1));
}

export function judge(trials: Trial[], isPaper: boolean) {
  const shares = { repeat: chooseShare(trials, 'repeat'), new: chooseShare(trials, 'new') };
  const truths = trials.map(({ part }) => part.route);
  const answers = trials.map(({ voices }) => decide(voices, shares, isPaper));
  const proposed = answers.map(({ route }) => route);
  const candidates = {
    network: trials.map(({ voices }) => bestOf(voices.network)),
    retrieval: trials.map(({ voices }) => bestOf(voices.retrieval)),
    blend: isPaper ? trials.map(({ voices }) => decide(voices, shares, false).route) : proposed,
    commonest: trials.map(({ commonest }) => commonest),
    central: trials.map(({ central }) => central),
  };
  const outcomes = similarities(proposed, truths);
  const hits = proposed.flatMap((route, i) => Array.from(align(route, truths[i]), (place) => Number(place >= 0)));
  return {
    shares,
    proposed,
    confidence: {
      route: fitLine(
        answers.map(({ route, votes }) => agreementWith(route, votes)),
        outcomes,
      ),
      step: fitLine(
        answers.flatMap(({ route, votes }) => supportOf(route, votes)),
        hits,
      ),
    },
    score: scoreOf(proposed, truths),
    candidates: Object.entries(candidates).map(([name, routes]) => ({ name, ...scoreOf(routes, truths) })),
    learnable: [candidates.commonest, candidates.central].every((blind) =>
      clearlyBeats(outcomes, similarities(blind, truths)),
    ),
  };
}
