// Asks the network and the similar past parts for routes, and weighs their votes.
import type { Cell } from '../../table/cells';
import type { Beam } from './beam';
import { blend, byAgreement, tally, type Vote } from './consensus';
import type { ByKind, Likeness } from './likeness';
import type { Route } from './operations';
import type { Neighbour, PartIndex } from './part-index';
import { kindOf, NEIGHBOURS, votesOf } from './retrieval';
import type { Rules } from './rules';

export interface Voices {
  network: Vote[];
  retrieval: Vote[];
  neighbours: Neighbour[];
}

export interface Sources {
  beam: Beam;
  index: PartIndex;
  likeness: Likeness;
}

/** A route that met the constraints by itself says more than one that had to be mended. */
const MENDED = 0.2;

export async function listen({ beam, index, likeness }: Sources, cells: Cell[], rules: Rules): Promise<Voices> {
  const mended = (votes: Vote[]) =>
    tally(
      tally(votes).map(({ route, weight }) => {
        const kept = rules.mend(route);
        return { route: kept, weight: kept === route ? weight : MENDED * weight };
      }),
    );
  const neighbours = index.nearest(cells, likeness.weights, NEIGHBOURS);
  // Forced off the paths that it knows, the network writes nonsense. So it writes freely, and its routes are mended.
  const written = await beam.search(cells, rules.habits, '');
  if (rules.first) written.push(...(await beam.search(cells, rules.habits, rules.first)));
  return {
    network: mended(written),
    retrieval: mended(votesOf(neighbours, likeness.softness[kindOf(neighbours)])),
    neighbours,
  };
}

/** The paper answers with its network's route. There the votes only say how sure that is, and what else might do. */
export function decide(voices: Voices, shares: ByKind, isPaper: boolean): { route: Route; votes: Vote[] } {
  const votes = blend(voices.network, voices.retrieval, shares[kindOf(voices.neighbours)]);
  return { route: (isPaper ? voices.network : byAgreement(votes))[0]?.route ?? '', votes };
}
