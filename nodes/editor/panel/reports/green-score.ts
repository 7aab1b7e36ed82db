import { note, table, titled, type Content } from '../../dom';
import { figure, percent, say } from '../../words';
import { COLOURS, type Easel } from '../easel';
import { points, valuesTable } from './pieces';
import type { TaskView } from './view';

interface Report {
  rows: { used: number };
  indicators: { name: string; weight: number; direction: string }[];
  grades: { grade: string; share: number; score: number; typical: Record<string, number> }[];
  silhouette: number;
  warnings: string[];
}

interface Plots {
  points: { grade: string; values: number[] }[];
}

const MARKS = {
  excellent: { backgroundColor: COLOURS.green, pointStyle: 'circle' },
  good: { backgroundColor: COLOURS.blue, pointStyle: 'rect' },
  poor: { backgroundColor: COLOURS.orange, pointStyle: 'triangle' },
};

function clusters({ indicators }: Report, plots: Plots, easel: Easel): Content {
  const [x, y = x] = indicators.map((each, at) => ({ ...each, at })).sort((a, b) => b.weight - a.weight);
  const datasets = Object.entries(MARKS).map(([name, mark]) => ({
    label: say(`grade.${name}`),
    data: points(plots.points.flatMap(({ grade, values }) => (grade === name ? [[values[x.at], values[y.at]]] : []))),
    pointRadius: 4.5,
    borderWidth: 0,
    ...mark,
  }));
  return easel.chart(say('report.green.clusters'), [x.name, y.name], { type: 'scatter', data: { datasets } }).element;
}

function weights({ indicators }: Report, easel: Easel): Content {
  const labels = indicators.map(({ name, direction }) => `${name} (${say(`report.green.${direction}`)})`);
  const datasets = [
    { data: indicators.map(({ weight }) => 100 * weight), backgroundColor: COLOURS.blue, maxBarThickness: 24 },
  ];
  return easel.chart(say('report.green.weights'), ['%', ''], {
    type: 'bar',
    data: { labels, datasets },
    options: { indexAxis: 'y' },
  }).element;
}

export const greenView: TaskView<Report, Plots> = {
  verdict({ rows, grades }) {
    const shares = grades.map(({ grade, share }) =>
      say('report.green.share', { share: percent(share), grade: say(`grade.${grade}`) }),
    );
    return [say('report.green.verdict', { count: figure(rows.used), shares: shares.join(', ') })];
  },
  figures: ({ grades, silhouette }) => [
    ...grades.map(({ grade, share }): [string, string] => [say(`grade.${grade}`), percent(share)]),
    [say('report.green.separation'), figure(silhouette, 2)],
  ],
  pictures(report, plots, easel) {
    const names = report.indicators.map(({ name }) => name);
    const rows = report.grades.map(({ grade, score, typical }) => [
      say(`grade.${grade}`),
      figure(score),
      ...names.map((name) => figure(typical[name])),
    ]);
    return [
      report.warnings.map((warning) => note('warning', warning)),
      plots && clusters(report, plots, easel),
      titled(
        say('report.green.typical'),
        table([say('report.green.grade'), say('report.green.score'), ...names], rows, 'figures'),
      ),
      weights(report, easel),
    ];
  },
  inputs: ({ indicators }) => indicators.map(({ name }) => name),
  answer({ payload }) {
    const { grade, score } = payload as { grade: string; score: number };
    return valuesTable({
      [say('report.green.grade')]: say(`grade.${grade}`),
      [say('report.green.score')]: figure(score),
    });
  },
};
