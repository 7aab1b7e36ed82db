// A planner's corrected routes. What was changed in one is changed in the drafts of similar parts too.
import type { Cell } from '../../table/cells';
import { align } from '../../validation/sequence-metrics';
import type { Part } from './attributes';
import type { Familiarity } from './familiarity';
import { plainText, type Route } from './operations';
import { PartIndex, type Neighbour } from './part-index';
import type { PlanState } from './state';

const CANDIDATES = 10;
/** A correction counts as far as the part's few nearest past parts lie, and a little further. */
const [NEAREST, FURTHER] = [5, 1];

/** For each step of `base`, whether `changed` keeps it, and what it puts before it or, last, at the end. */
function changesOf(base: Route, changed: Route) {
  const [kept, added] = [new Set<number>(), Array<Route>(base.length + 1).fill('')];
  let next = 0;
  align(changed, base).forEach((place, i) => {
    if (place < 0) added[next] += changed[i];
    else next = place + 1;
    kept.add(place);
  });
  return { kept, added };
}

/** `draft` with the changes that turned `base` into `corrected`. */
export function carryOver(base: Route, corrected: Route, draft: Route): Route {
  const [theirs, ours] = [corrected, draft].map((changed) => changesOf(base, changed));
  return theirs.added
    .map((added, place) => {
      const own = Array.from(ours.added[place]).filter((step) => !added.includes(step));
      return added + own.join('') + (theirs.kept.has(place) && ours.kept.has(place) ? base[place] : '');
    })
    .join('');
}

const keyOf = ({ cells, route }: Part) => JSON.stringify([route, ...cells.map(plainText)]);

export class Corrections {
  private readonly index: PartIndex;
  private readonly trainedOn: Set<string>;

  constructor(
    parts: Part[],
    private readonly state: PlanState,
    private readonly familiarities: Familiarity[],
  ) {
    this.index = new PartIndex(parts, state.likeness.measures);
    this.trainedOn = new Set(state.parts.slice(state.fromTable).map(keyOf));
  }

  /** A correction for a requirement that is new says nothing of parts without it. */
  private sharesNewWords(cells: Cell[], { cells: corrected }: Part): boolean {
    return this.familiarities.every((known, at) =>
      known.newWords(corrected[at]).every((word) => known.newWords(cells[at]).includes(word)),
    );
  }

  /** The nearest that counts, and among equals the newest. One that training has used counts only for its own part. */
  find(cells: Cell[], past: Neighbour[]): Neighbour | undefined {
    const reach =
      Math.min(past[Math.min(NEAREST, past.length) - 1].distance, this.state.likeness.distances.usual) + FURTHER;
    return this.index
      .nearest(cells, this.state.likeness.weights, CANDIDATES)
      .find(
        ({ part, distance }) =>
          distance === 0 || (distance <= reach && !this.trainedOn.has(keyOf(part)) && this.sharesNewWords(cells, part)),
      );
  }
}
