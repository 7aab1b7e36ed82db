import { table, titled } from '../../dom';
import { figure, percent, say } from '../../words';
import { classVerdict, confusionMatrix, valuesTable, type ClassScore } from './pieces';
import type { TaskView } from './view';

interface Report {
  inputs: string[];
  window: number;
  healthyStopped: number | null;
  faultsPassed: number | null;
  /** Absent where there was only one class to learn. */
  stack?: ClassScore;
  members?: { name: string; accuracy?: number }[];
}

export const diagnoseView: TaskView<Report> = {
  verdict: ({ stack, healthyStopped }) => [
    ...(stack ? [classVerdict(stack)] : []),
    ...(typeof healthyStopped === 'number' ? [say('report.diagnose.flags', { share: percent(healthyStopped) })] : []),
  ],
  figures: ({ stack, healthyStopped, faultsPassed, window }) => [
    [say('report.accuracy'), percent(stack?.accuracy)],
    [say('report.diagnose.stopped'), percent(healthyStopped)],
    [say('report.diagnose.passed'), percent(faultsPassed)],
    [say('report.diagnose.window'), figure(window)],
  ],
  pictures({ stack, members = [] }) {
    const tried = members.flatMap(({ name, accuracy }) => (accuracy === undefined ? [] : [[name, percent(accuracy)]]));
    const heads = [say('report.candidates.name'), say('report.accuracy')];
    return stack && [confusionMatrix(stack), titled(say('report.candidates.title'), table(heads, tried, 'figures'))];
  },
  inputs: ({ inputs, window }) => (window === 1 ? inputs : undefined),
  answer({ payload }) {
    const { probabilities = {}, label } = payload as { label: string; probabilities?: Record<string, number> };
    const likeliest = Object.entries(probabilities).sort(([, a], [, b]) => b - a);
    return valuesTable({
      label,
      ...Object.fromEntries(likeliest.map(([name, share]) => [`P(${name})`, percent(share)])),
    });
  },
};
