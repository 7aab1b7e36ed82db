import { hint, table, titled } from '../../dom';
import { figure, range, say } from '../../words';
import { candidatesOf, predictedAgainstActual, targetFigures, type TargetScore } from './pieces';
import type { TaskView } from './view';

const LIMITS = ['min', 'max', 'maxStep', 'deadBand', 'approvalLimit'] as const;

interface Target extends TargetScore {
  margin: number;
  uncompensatedRms: number;
}

interface Plots {
  pairs: number[][][];
  limits: Record<(typeof LIMITS)[number], number>[];
}

export const compensateView: TaskView<{ targets: Target[]; inputs: string[] }, Plots> = {
  verdict: ({ targets }) =>
    targets.map(({ name, rmse, uncompensatedRms }) =>
      say('report.compensate.verdict', { name, error: figure(rmse), without: figure(uncompensatedRms) }),
    ),
  figures: ({ targets }) =>
    targets.flatMap((target): [string, string][] => [
      ...targetFigures(target),
      [say('report.compensate.margin', { name: target.name }), `± ${figure(target.margin)}`],
    ]),
  pictures: ({ targets }, plots, easel) => [
    targets.map((target, i) => predictedAgainstActual(target, plots?.pairs[i], easel)),
    titled(
      say('report.compensate.limits'),
      table(
        ['target', ...LIMITS].map((name) => say(`field.${name}.label`)),
        targets.map(({ name }, i) => [name, ...LIMITS.map((limit) => figure(plots?.limits[i][limit]))]),
        'figures',
      ),
      hint(say('report.compensate.limitsNote')),
    ),
    targets.map(candidatesOf),
  ],
  inputs: ({ inputs }, form) => [...new Set([...inputs, form.get('time') as string])].filter(Boolean),
  answer({ payload = {}, details }) {
    const { predicted, interval } = details as {
      predicted: Record<string, number>;
      interval: Record<string, number[]>;
    };
    const rows = Object.entries(predicted).map(([name, value]) => [
      name,
      figure((payload as Record<string, number>)[name], 6),
      figure(value),
      range(interval[name]),
    ]);
    return table(
      [say('field.target.label'), ...['offset', 'predicted', 'interval'].map((key) => say(`try.${key}`))],
      rows,
      'figures',
    );
  },
};
