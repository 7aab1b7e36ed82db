import { within } from '../../errors';
import { rowOf } from '../../learners/features';
import type { Prediction, Reason, Report } from '../../results';
import { indexOfLeast, mean, range } from '../../statistics';
import { readTable } from '../../table/read-table';
import { recordNumber, toRecord } from '../../table/record';
import { isRecord, type Row } from '../../values';
import { brief } from '../../words';
import { missingInput, outOfRange, rowCounts, unlearnedReasons } from '../reports';
import type { Data, Model } from '../task';
import { grade, GRADES, networkScaling, scoreOfBurdens, type Grading, type GreenState } from './grader';
import { burdenOf, greenestOf, weighted } from './indicators';
import type { GreenSettings } from './settings';
import { completeRows } from './train';

export interface Ranked extends Grading {
  rank: number;
  /** The alternative as it was given. */
  row: Row;
  reasons: Reason[];
}

const GAINS_SHOWN = 5;
/** How far beyond the values of training one is still trusted, in shares of their range. */
const SLACK = 0.5;

/** A recommendation of optimize-params holds its indicators among its settings and predictions. */
const flattened = (row: Row): Row =>
  isRecord(row.settings) && isRecord(row.predicted) ? { ...row.settings, ...row.predicted, ...row } : row;

export class GreenModel implements Model<GreenSettings> {
  readonly names: string[];

  constructor(
    private readonly state: GreenState,
    private readonly report: Report,
  ) {
    this.names = state.indicators.map(({ name }) => name);
  }

  /** A gap takes the median. */
  private read(given: unknown, { table }: GreenSettings): { values: number[]; doubts: Reason[] } {
    const record = toRecord(isRecord(given) ? flattened(given) : given, this.names);
    const doubts = unlearnedReasons(this.report);
    const values = this.state.indicators.map(({ name, least, most, median }) => {
      const value = recordNumber(record, name, table.gaps);
      const slack = SLACK * (most - least || Math.abs(most) / 10);
      if (Number.isNaN(value)) doubts.push(missingInput(name));
      else if (value < least - slack || value > most + slack) doubts.push(outOfRange(name, value, least, most));
      return Number.isNaN(value) ? median : value;
    });
    return { values, doubts };
  }

  /** The points that each indicator would add if it alone were as good as the best usual value. */
  private gains(values: number[], score: number) {
    return this.state.indicators
      .map((indicator, i) => {
        const best = greenestOf(indicator);
        const gain = burdenOf(indicator, values[i]) > 0 ? grade(this.state, values.with(i, best)).score - score : 0;
        return { indicator: indicator.name, value: values[i], best, gain };
      })
      .filter(({ gain }) => gain > 1e-9)
      .sort((a, b) => b.gain - a.gain)
      .slice(0, GAINS_SHOWN);
  }

  /** Says so if the score is nearer to that of another grade. */
  private disagreement({ score, grade: given }: Grading): string | undefined {
    const { indicators, clusters, network } = this.state;
    if (network) return undefined;
    const typical = clusters.centres.map((centre) => scoreOfBurdens(indicators, centre));
    const nearest = indexOfLeast(typical.map((other) => Math.abs(other - score)));
    if (GRADES[nearest] === given) return undefined;
    return (
      `The grade is ${given}, as its mix of indicators is most like that of the ${given} processes, which score about ${Math.round(typical[GRADES.indexOf(given)])}. ` +
      `By the weights it scores ${Math.round(score)}, nearer to the ${Math.round(typical[nearest])} of the ${GRADES[nearest]} ones. To compare processes, use the score.`
    );
  }

  private assess(values: number[], doubts: Reason[]) {
    const { memberships, ...value } = grade(this.state, values);
    const worst = this.gains(values, value.score);
    const advice =
      worst.length > 0 ? ` Most would be gained on '${worst[0].indicator}', which is ${brief(worst[0].value)}.` : '';
    const poor = value.grade === 'poor' ? [{ code: 'poor', message: `The grade is poor.${advice}` }] : [];
    const note = this.disagreement(value);
    const shares = Object.fromEntries(GRADES.map((name, i) => [name, memberships[i]]));
    return { value, reasons: [...doubts, ...poor], details: { memberships: shares, worst, ...(note && { note }) } };
  }

  newRun(settings: GreenSettings): (record: unknown) => Promise<Prediction> {
    return async (record) => {
      const { values, doubts } = this.read(record, settings);
      return this.assess(values, doubts);
    };
  }

  /** The greenest comes first. Those whose score rests on a missing or unlikely value come last. */
  async rank({ source }: Data, settings: GreenSettings): Promise<Prediction & { value: Ranked[] }> {
    const { indicators } = this.state;
    const table = await readTable(source, settings.table, this.names);
    const entries = [];
    for (let i = 0; i < table.rowCount; i++) {
      const row = table.row(i);
      const { values, doubts } = await within(`Row ${i + 1}`, () => this.read(row, settings));
      const { memberships: _, ...grading } = grade(this.state, values);
      // Scores stop at 0 and 100, and this goes on.
      const burden = weighted(
        indicators,
        indicators.map((indicator, at) => burdenOf(indicator, values[at])),
      );
      entries.push({ row, values, doubts, grading, burden });
    }
    entries.sort(
      (a, b) =>
        Math.sign(a.doubts.length) - Math.sign(b.doubts.length) ||
        b.grading.score - a.grading.score ||
        a.burden - b.burden,
    );
    const { reasons, details } = this.assess(entries[0].values, entries[0].doubts);
    const value = entries.map(({ row, grading, doubts }, i) => ({ rank: i + 1, ...grading, row, reasons: doubts }));
    return { value, reasons, details };
  }

  ask(command: string, payload: unknown, settings: GreenSettings): Promise<Prediction> | undefined {
    return command === 'rank' ? this.rank({ source: payload as Data['source'] }, settings) : undefined;
  }

  async evaluate({ source }: Data, settings: GreenSettings): Promise<Record<string, unknown>> {
    const table = await readTable(source, settings.table, this.names);
    const complete = completeRows(table, this.names);
    const graded = Array.from(range(complete.rows), (row) => grade(this.state, rowOf(complete, row)));
    const counts = GRADES.map((name) => [name, graded.filter((each) => each.grade === name).length] as const);
    return {
      summary: `Of ${complete.rows} processes, ${counts.map(([name, count]) => `${count} are ${name}`).join(', ')}.`,
      rows: rowCounts(table.rowCount, { 'an indicator is missing': table.rowCount - complete.rows }),
      grades: Object.fromEntries(counts),
      score: graded.length > 0 ? mean(graded.map(({ score }) => score)) : null,
    };
  }

  toOnnx() {
    const { indicators, network } = this.state;
    if (!network) return undefined;
    const { sigmoidNetworksToOnnx } =
      require('../../learners/network-export') as typeof import('../../learners/network-export');
    const bytes = sigmoidNetworksToOnnx(indicators.map(networkScaling), [{ network, factor: 1, offset: 0 }]);
    return { bytes, inputs: this.names, outputs: ['value'] };
  }

  async dispose(): Promise<void> {}
}
