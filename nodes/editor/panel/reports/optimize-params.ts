import { el, table, titled } from '../../dom';
import { figure, inWords, range, say } from '../../words';
import { contourChart, type Contour } from './contour';
import { predictedAgainstActual, targetFigures, type TargetScore } from './pieces';
import type { TaskView } from './view';

interface Report {
  settings: { name: string }[];
  targets: (TargetScore & { rules: string[] })[];
}

interface Recommendation {
  settings: Record<string, unknown>;
  predicted: Record<string, number>;
  interval: Record<string, number[]>;
}

export const optimizeView: TaskView<Report, { pairs: number[][]; contour?: Contour }[]> = {
  verdict: ({ targets }) =>
    targets.map(({ name, rmse, baseline }) =>
      say('report.optimize.verdict', { name, error: figure(rmse), guess: figure(baseline.rmse) }),
    ),
  figures: ({ targets }) => targets.flatMap(targetFigures),
  pictures: ({ targets }, plots, easel) =>
    targets.map((target, i) => [
      contourChart(target.name, plots?.[i].contour, easel),
      titled(
        say('report.optimize.rules', { name: target.name }),
        el(
          'ul',
          '',
          target.rules.map((rule) => el('li', '', rule)),
        ),
      ),
      predictedAgainstActual(target, plots?.[i].pairs, easel),
    ]),
  inputs: ({ settings }) => settings.map(({ name }) => name),
  answer({ payload }) {
    if (!Array.isArray(payload)) return undefined;
    const found = payload as Recommendation[];
    if (found.length === 0) return [];
    const rows = found.map(({ settings, predicted, interval }) => [
      ...Object.values(settings).map(inWords),
      ...Object.entries(predicted).map(([name, value]) => [
        el('b', '', figure(value)),
        el('small', '', range(interval[name])),
      ]),
    ]);
    return table([...Object.keys(found[0].settings), ...Object.keys(found[0].predicted)], rows);
  },
};
