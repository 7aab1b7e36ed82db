// Several narrow bands at once leave a thin sliver of settings, which evolution nears but seldom hits.
import { clamp } from '../../statistics';
import { dot } from '../../vectors';
import { excess } from './demands';
import { bySafety, type Option, type Quest } from './quest';

const ROUNDS = 40;
/** Of a gene. */
const NUDGE = 0.01;

/** How each demand's outcome changes with each gene. Settings with few values stay as they are. */
function slopesAt(quest: Quest, { genes, outcomes }: Option): Float64Array[] {
  const nudged = quest.domains.map((domain, i) => {
    const nudge = genes[i] > 0.5 ? -NUDGE : NUDGE;
    if ('values' in domain && domain.values.length < 1 / NUDGE) return outcomes.map(() => 0);
    return quest.assess(genes.with(i, genes[i] + nudge)).outcomes.map((moved, d) => (moved - outcomes[d]) / nudge);
  });
  return outcomes.map((_, d) => Float64Array.from(nudged, (slopes) => slopes[d]));
}

/** From the nearest miss, it steps along the slopes into each band in turn. */
export function homeIn(quest: Quest): void {
  let option = quest.options.reduce((best, other) => (bySafety(other, best) < 0 ? other : best));
  for (let round = 0; round < ROUNDS && option.violation > 0; round++) {
    const slopes = slopesAt(quest, option);
    const [from, genes] = [option.genes, option.genes.slice()];
    for (let sweep = 0; sweep < ROUNDS; sweep++) {
      for (const [d, { low, high, spread }] of quest.demands.entries()) {
        const inset = Math.min((high - low) / 2, spread / 100);
        const outcome = option.outcomes[d] + dot(slopes[d], genes) - dot(slopes[d], from);
        const steepness = dot(slopes[d], slopes[d]);
        if (steepness === 0 || excess(outcome, low + inset, high - inset) === 0) continue;
        const stride = (clamp(outcome, low + inset, high - inset) - outcome) / steepness;
        for (let i = 0; i < genes.length; i++) genes[i] = clamp(genes[i] + stride * slopes[d][i], 0, 1);
      }
    }
    option = quest.assess(genes);
  }
}
