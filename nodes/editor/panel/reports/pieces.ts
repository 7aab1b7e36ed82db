// Pictures that several kinds of report have.
import { el, table, titled, type Content } from '../../dom';
import { figure, inWords, percent, say } from '../../words';
import { COLOURS, type Easel } from '../easel';

export interface ClassScore {
  accuracy: number;
  baseline: number;
  perClass: { label: string; count: number }[];
  confusion: number[][];
}

export interface TargetScore {
  name: string;
  rmse: number;
  r2: number;
  baseline: { rmse: number };
  candidates: { name: string; share: number; rmse: number }[];
}

export const points = (pairs: number[][]) => pairs.map(([x, y]) => ({ x, y }));

export const valuesTable = (values: object) =>
  table(
    [say('try.name'), say('try.value')],
    Object.entries(values).map(([name, value]) => [name, inWords(value)]),
  );

export const targetFigures = ({ name, rmse, r2 }: TargetScore): [string, string][] => [
  [say('report.errorOf', { name }), figure(rmse)],
  [say('report.explained', { name }), percent(Math.max(0, r2))],
];

export function predictedAgainstActual({ name }: TargetScore, pairs: number[][] | undefined, easel: Easel): Content {
  if (!pairs) return undefined;
  const ends = [Math.min(...pairs.flat()), Math.max(...pairs.flat())];
  const datasets = [
    {
      data: points(pairs),
      backgroundColor: `${COLOURS.blue}aa`,
      borderWidth: 0,
      pointRadius: pairs.length > 100 ? 2.5 : 4,
    },
    {
      data: points(ends.map((end) => [end, end])),
      showLine: true,
      pointRadius: 0,
      borderColor: COLOURS.grey,
      borderWidth: 1,
    },
  ];
  const axes = [say('report.pairs.x'), say('report.pairs.y')];
  return easel.chart(say('report.pairs.title', { name }), axes, { type: 'scatter', data: { datasets } }).element;
}

export function candidatesOf({ name, candidates }: TargetScore): Content {
  const heads = ['candidates.name', 'error', 'candidates.share'].map((key) => say(`report.${key}`));
  const rows = candidates.map((each) => [each.name, figure(each.rmse), each.share > 0 && percent(each.share)]);
  return titled(`${say('report.candidates.title')} (${name})`, table(heads, rows, 'figures'));
}

export function learningCurves(report: object, easel: Easel): Content {
  const {
    learningCurve,
    losses = learningCurve,
    outOfBag,
  } = report as {
    learningCurve?: number[];
    losses?: number[];
    outOfBag?: { trees: number; score: number }[];
  };
  const curve = (key: string, pairs: number[][]) => {
    const datasets = [
      { data: points(pairs), showLine: true, pointRadius: 0, borderColor: COLOURS.blue, borderWidth: 2 },
    ];
    const [title, ...axes] = ['title', 'x', 'y'].map((part) => say(`report.${key}.${part}`));
    return easel.chart(title, axes, { type: 'scatter', data: { datasets } }).element;
  };
  return [
    losses &&
      losses.length > 1 &&
      curve(
        'curve',
        losses.map((loss, i) => [(100 * (i + 1)) / losses.length, loss]),
      ),
    outOfBag &&
      curve(
        'trees',
        outOfBag.map(({ trees, score }) => [trees, 100 * score]),
      ),
  ];
}

export const classVerdict = ({ accuracy, baseline }: ClassScore): string =>
  say('report.classes.verdict', { accuracy: percent(accuracy), baseline: percent(baseline) });

export function confusionMatrix({ perClass, confusion }: ClassScore): Content {
  const rows = perClass.map(({ label, count }, actual) => [
    label,
    ...confusion[actual].map((taken, answer) => {
      const cell = el('span', 'cell', figure(taken));
      const strength = taken > 0 ? 15 + (55 * taken) / count : 0;
      cell.style.background = `color-mix(in srgb, ${answer === actual ? COLOURS.blue : COLOURS.orange} ${strength}%, transparent)`;
      return cell;
    }),
  ]);
  const heads = [say('report.confusion.corner'), ...perClass.map(({ label }) => label)];
  return perClass.length > 1 && titled(say('report.confusion.title'), table(heads, rows, 'matrix'));
}
