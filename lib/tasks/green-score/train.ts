import { MachiningError } from '../../errors';
import { columnOf, featuresOfRows, rowOf, type Features } from '../../learners/features';
import { membershipsOf } from '../../learners/fuzzy-clusters';
import { newNetwork, trainWithMomentum } from '../../learners/sigmoid-network';
import { seededRandom, type Random } from '../../random';
import { evenlySpread, indexOfMost, mean, pick, range, sum } from '../../statistics';
import { readTable } from '../../table/read-table';
import type { Table } from '../../table/table';
import { brief, listNames, percent } from '../../words';
import { inputNames, isRowNumber } from '../input-columns';
import { rowCounts } from '../reports';
import type { Data, Trained } from '../task';
import { clusterAsPaper, clusterSoundly, distinctness, sampleOf } from './clustering';
import { grade, GRADE_VALUES, GRADES, networkInputs, scaledRow, type GreenState } from './grader';
import { boundedBurden, decimalScaled, describeIndicator, weighted, type Indicator } from './indicators';
import { USUAL_PREFERENCE, type GreenSettings } from './settings';

/** Three clusters need this many different rows at all, and this many to mean something. */
const [LEAST_ROWS, ENOUGH_ROWS] = [3, 9];
const PAPER_NETWORK = { hidden: 6, rate: 0.02, epochs: 200, goal: 0.001 };
/** In points of the score. */
const LEAST_LEAD = 3;
const MOST_PLOTTED = 300;

/** The rows that have every indicator. */
export function completeRows(table: Table, names: string[]): Features {
  const columns = names.map((name) => table.column(name).asNumbers());
  const rows = range(table.rowCount).filter((row) => columns.every((values) => !Number.isNaN(values[row])));
  const values = new Float64Array(rows.length * names.length);
  columns.forEach((column, i) => pick(column, rows).forEach((value, row) => (values[row * names.length + i] = value)));
  return { rows: rows.length, width: names.length, values };
}

/** Counts no further than is enough. */
function differentRows(features: Features): number {
  const seen = new Set<string>();
  for (let row = 0; row < features.rows && seen.size < ENOUGH_ROWS; row++) seen.add(rowOf(features, row).join());
  return seen.size;
}

function readIndicators(table: Table, settings: GreenSettings) {
  const { inputs, group, time, categories } = settings;
  const preferenceOf = (name: string) => settings.indicators.get(name) ?? USUAL_PREFERENCE;
  const texts =
    inputs.length > 0
      ? []
      : table.names.filter((name) => table.column(name).kind === 'text' || isRowNumber(table.column(name)));
  const names = inputNames(table, inputs, [], [group, time, ...categories, ...texts]).filter(
    (name) => preferenceOf(name).weight > 0,
  );
  if (names.length === 0) throw new MachiningError('bad-setting', 'Every indicator has the weight 0.');
  const raw = completeRows(table, names);
  if (differentRows(raw) < LEAST_ROWS) {
    const message = `Three grades need at least ${LEAST_ROWS} different rows that have all of ${listNames(names)}, and there are ${differentRows(raw)}.`;
    throw new MachiningError('too-little-data', message);
  }
  const total = sum(names.map((name) => preferenceOf(name).weight));
  const indicators = names.map((name, i) =>
    describeIndicator(name, columnOf(raw, i), { ...preferenceOf(name), weight: preferenceOf(name).weight / total }),
  );
  return { indicators, raw };
}

/** The network learns the value of each row's cluster. */
function teachNetwork({ indicators, clusters }: GreenState, rows: Float64Array[], random: Random) {
  const ranks = rows.map((row) => indexOfMost(membershipsOf(clusters, scaledRow(indicators, row, true))));
  const examples = {
    features: featuresOfRows(rows.map((row) => networkInputs(indicators, row))),
    target: Float64Array.from(ranks, (rank) => GRADE_VALUES[rank]),
    rows: range(rows.length),
  };
  const start = newNetwork(indicators.length, PAPER_NETWORK.hidden, true, random);
  const { network, losses } = trainWithMomentum(start, examples, PAPER_NETWORK);
  const agreement = mean(
    rows.map((row, i) => Number(grade({ indicators, clusters, network }, row).grade === GRADES[ranks[i]])),
  );
  return { network, figures: { losses, agreement } };
}

/** Each grade's share of the rows, and its mean score and values. */
function describeGrades(state: GreenState, rows: Float64Array[]) {
  const graded = rows.map((row) => ({ row, ...grade(state, row) }));
  return GRADES.map((name) => {
    const own = graded.filter((each) => each.grade === name);
    const typical = state.indicators.map(
      (indicator, i) => [indicator.name, mean(own.map(({ row }) => row[i]))] as const,
    );
    const means = own.length > 0 && {
      score: mean(own.map(({ score }) => score)),
      typical: Object.fromEntries(typical),
    };
    return { grade: name, share: own.length / rows.length, ...means };
  });
}

function warningsOf(indicators: Indicator[], merging: string[][], grades: ReturnType<typeof describeGrades>): string[] {
  const constant = indicators.flatMap(({ name, least, most }) => (least === most ? name : []));
  const isLevel = (i: number) => (grades[i].score ?? NaN) - (grades[i + 1].score ?? NaN) < LEAST_LEAD;
  return [
    merging.length > 0 &&
      `The clusters are not distinct: ${merging.map((pair) => pair.join(' and ')).join(', and ')} run into each other. Near a border, trust the score more than the grade.`,
    [0, 1].some(isLevel) &&
      'Two grades have nearly the same score: their processes differ in kind more than in greenness.',
    constant.length > 0 && `${listNames(constant)} never changed, and cannot tell processes apart.`,
  ].filter((warning) => warning !== false);
}

export async function trainGreen({ source }: Data, settings: GreenSettings): Promise<Trained<GreenState>> {
  const table = await readTable(source, settings.table, settings.inputs);
  const { indicators, raw } = readIndicators(table, settings);
  const isPaper = settings.method === 'paper';
  const random = seededRandom(settings.seed);
  const scale = isPaper ? decimalScaled : boundedBurden;
  const scaled = { ...raw, values: raw.values.map((value, at) => scale(indicators[at % raw.width], value)) };
  const { centres, width, fuzziness, iterations } = (isPaper ? clusterAsPaper : clusterSoundly)(
    scaled,
    settings.fuzziness,
    random,
  );
  const ranked = centres.toSorted((a, b) => weighted(indicators, a) - weighted(indicators, b));
  const state: GreenState = { indicators, clusters: { centres: ranked, width, fuzziness }, network: undefined };
  const sample = sampleOf(raw, random);
  const taught = isPaper ? teachNetwork(state, sample, random) : undefined;
  state.network = taught?.network;

  const { silhouette, merging } = distinctness(
    sample.map((row) => scaledRow(indicators, row, isPaper)),
    ranked,
  );
  const grades = describeGrades(state, sample);
  const warnings = warningsOf(indicators, merging, grades);
  const learnable = differentRows(raw) >= ENOUGH_ROWS;
  const verdict = learnable
    ? `Of ${raw.rows} processes, ${grades.map((each) => `${percent(each.share)} are ${each.grade}`).join(', ')}, by ${listNames(indicators.map(({ name }) => name))}.`
    : `Nothing was learned: grades need ${ENOUGH_ROWS} different processes, and there are ${differentRows(raw)}.`;
  const report = {
    summary: [verdict, ...warnings].join(' '),
    method: settings.method,
    engine: 'none',
    learnable,
    rows: rowCounts(table.rowCount, { 'an indicator is missing': table.rowCount - raw.rows }),
    validation: 'none, as there are no true grades: they are relative to these rows',
    indicators: indicators.map(({ name, weight, better, low, high, logarithmic }) => ({
      name,
      weight,
      direction: better,
      usual: [low, high],
      logarithmic: logarithmic && !isPaper,
    })),
    grades,
    distinct: merging.length === 0,
    silhouette,
    warnings,
    kernelWidth: width,
    iterations,
    ...taught?.figures,
  };
  const points = evenlySpread(sample, MOST_PLOTTED).map((row) => ({
    grade: grade(state, row).grade,
    values: Array.from(row, brief),
  }));
  return { state, report, plots: { points } };
}
