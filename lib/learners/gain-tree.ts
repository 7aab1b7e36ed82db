// A decision tree on binned attributes that splits by information gain (ID3), read out as rules.
import { indexOfMost, sum } from '../statistics';

export interface Attribute {
  /** Each row's bin. */
  bins: Int32Array;
  binCount: number;
  /** Whether neighbouring bins are neighbouring values. */
  ordered: boolean;
}

export interface Rule {
  /** The most telling comes first. */
  conditions: { attribute: number; bins: number[] }[];
  label: number;
  /** How many rows meet the conditions, and how many of those have the label. */
  rows: number;
  right: number;
}

function entropy(rows: number[], labels: Int32Array): number {
  const shares = [...Map.groupBy(rows, (row) => labels[row]).values()].map(({ length }) => length / rows.length);
  return -sum(shares.map((share) => share * Math.log2(share)));
}

/** In bits, for each attribute. */
export function informationGains(attributes: Attribute[], labels: Int32Array, rows: number[]): number[] {
  const before = entropy(rows, labels);
  return attributes.map(({ bins }) => {
    const parts = [...Map.groupBy(rows, (row) => bins[row]).values()];
    return before - sum(parts.map((part) => (part.length / rows.length) * entropy(part, labels)));
  });
}

/** A bin without rows goes with the nearest bin that has some or, where bins have no order, with the fullest. */
function branchesOf({ bins, binCount, ordered }: Attribute, rows: number[]) {
  const branches = [...Map.groupBy(rows, (row) => bins[row])].map(([bin, own]) => ({ bins: [bin], rows: own }));
  branches.sort((a, b) => a.bins[0] - b.bins[0]);
  const filled = branches.map((branch) => branch.bins[0]);
  for (let bin = 0; bin < binCount; bin++) {
    if (filled.includes(bin)) continue;
    const claims = branches.map((branch, i) => (ordered ? -Math.abs(filled[i] - bin) : branch.rows.length));
    branches[indexOfMost(claims)].bins.push(bin);
  }
  return branches;
}

/** Every combination of bins meets exactly one rule. A node with fewer than `leastRows` is not split. */
export function growRules(attributes: Attribute[], labels: Int32Array, rows: number[], leastRows: number): Rule[] {
  const commonest = [...Map.groupBy(rows, (row) => labels[row]).values()].reduce((a, b) =>
    b.length > a.length ? b : a,
  );
  const leaf = { conditions: [], label: labels[commonest[0]], rows: rows.length, right: commonest.length };
  if (leaf.right === rows.length || rows.length < leastRows) return [leaf];
  const gains = informationGains(attributes, labels, rows);
  const attribute = indexOfMost(gains);
  if (gains[attribute] < 1e-9) return [leaf];

  const rules: Rule[] = [];
  for (const branch of branchesOf(attributes[attribute], rows)) {
    const below = growRules(attributes, labels, branch.rows, leastRows);
    const neighbours = attributes[attribute].ordered ? rules.slice(-1) : rules;
    const twin =
      below.length === 1 &&
      neighbours.find(({ conditions, label }) => conditions.length === 1 && label === below[0].label);
    if (twin) {
      twin.conditions[0].bins.push(...branch.bins);
      twin.rows += below[0].rows;
      twin.right += below[0].right;
    } else
      rules.push(
        ...below.map((rule) => ({ ...rule, conditions: [{ attribute, bins: branch.bins }, ...rule.conditions] })),
      );
  }
  return rules.every(({ label }) => label === leaf.label) ? [leaf] : rules;
}
