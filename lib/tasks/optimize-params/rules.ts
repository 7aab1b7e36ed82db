// The paper's decision tree: bins the settings and a result, and words its rules.
import { growRules, informationGains, type Attribute, type Rule } from '../../learners/gain-tree';
import { quantileOfSorted, range, sortedKnown } from '../../statistics';
import { rounded } from '../../values';
import { brief } from '../../words';
import { isCategory } from '../input-columns';
import type { Factor, Values } from './space';

export interface RuleSet {
  /** For each factor, where its bins end; the last bin has no end. A category's bins are its levels. */
  cuts: number[][];
  /** The result's bins run from each of these to the next. */
  edges: number[];
  rules: Rule[];
  /** For each factor, at the root. */
  gains: number[];
}

/** A tree on many rows is kept short enough to read. */
const MOST_LEAVES = 25;

/** Bins are closed on the right. */
export const binOf = (cuts: number[], value: number): number => cuts.filter((cut) => value > cut).length;

/**
 * Natural partitioning, by the 3-4-5 rule: the middle nine tenths are rounded out to their leading digit, and cut into 3, 4 or 5 equal
 * parts with round edges. Up to three different values each get a bin instead.
 */
export function naturalCuts(values: Float64Array): number[] {
  const sorted = sortedKnown(values);
  const distinct = [...new Set(sorted)];
  if (distinct.length <= 3) return distinct.slice(1).map((value, i) => rounded((distinct[i] + value) / 2));
  const usual = [0.05, 0.95].map((share) => quantileOfSorted(sorted, share));
  const [least, most] = usual[0] < usual[1] ? usual : [distinct[0], distinct[distinct.length - 1]];
  const unit = 10 ** Math.floor(Math.log10(most - least));
  const low = Math.floor(least / unit + 1e-9);
  const units = Math.ceil(most / unit - 1e-9) - low;
  const parts = units % 3 === 0 ? 3 : [2, 4, 8].includes(units) ? 4 : 5;
  const offsets =
    units === 7 ? [2, 5] : units === 11 ? [4, 8] : Array.from(range(parts - 1), (i) => ((i + 1) * units) / parts);
  return offsets.map((offset) => rounded((low + offset) * unit));
}

/** `settings` holds each factor's values. Rows whose result is NaN are left out. */
export function ruleSetOf(
  factors: Factor[],
  settings: Float64Array[],
  cuts: number[][],
  result: Float64Array,
  resultCuts: number[],
): RuleSet {
  const rows = [...range(result.length)].filter((row) => !Number.isNaN(result[row]));
  const attributes = factors.map((factor, i): Attribute => ({
    bins: new Int32Array(isCategory(factor) ? settings[i] : settings[i].map((value) => binOf(cuts[i], value))),
    binCount: isCategory(factor) ? factor.levels.length : cuts[i].length + 1,
    ordered: !isCategory(factor),
  }));
  const labels = new Int32Array(result.map((value) => binOf(resultCuts, value)));
  const sorted = sortedKnown(result);
  return {
    cuts,
    edges: [Math.min(sorted[0], ...resultCuts), ...resultCuts, Math.max(sorted[sorted.length - 1], ...resultCuts)],
    rules: growRules(attributes, labels, rows, Math.max(2, (2 * rows.length) / MOST_LEAVES)),
    gains: informationGains(attributes, labels, rows),
  };
}

/** The values above the first and up to the second. */
export const spanOf = (cuts: number[], bins: number[]): [above: number, upTo: number] => [
  cuts[Math.min(...bins) - 1] ?? -Infinity,
  cuts[Math.max(...bins)] ?? Infinity,
];

export function wordRule({ cuts, edges }: RuleSet, rule: Rule, factors: Factor[], result: string): string {
  const conditions = rule.conditions.map(({ attribute, bins }) => {
    const factor = factors[attribute];
    if (isCategory(factor)) return `${factor.name} is ${bins.map((bin) => factor.levels[bin]).join(' or ')}`;
    const [above, upTo] = spanOf(cuts[attribute], bins);
    if (upTo === Infinity) return `${factor.name} > ${above}`;
    return `${above > -Infinity ? `${above} < ` : ''}${factor.name} ≤ ${upTo}`;
  });
  const [from, to] = [edges[rule.label], edges[rule.label + 1]].map(brief);
  const isOuter = [rule.label === 0, rule.label === edges.length - 2];
  const outcome = isOuter[0] ? `at most ${to}` : isOuter[1] ? `above ${from}` : `${from} to ${to}`;
  const start = conditions.length > 0 ? `If ${conditions.join(' and ')}, ` : 'At any settings, ';
  return `${start}${result} is ${outcome} (${rule.right} of ${rule.rows} trials).`;
}

export const ruleFor = ({ cuts, rules }: RuleSet, factors: Factor[], values: Values): Rule | undefined =>
  rules.find(({ conditions }) =>
    conditions.every(({ attribute: i, bins }) =>
      bins.includes(isCategory(factors[i]) ? values[i] : binOf(cuts[i], values[i])),
    ),
  );
