// The scores of good and defective pictures, with a threshold that a person can move.
import type { Chart, Plugin } from 'chart.js';
import { button, el, fill, hint, type Content } from '../../dom';
import { figure, percent, say } from '../../words';
import { COLOURS, type Easel } from '../easel';

export type Scores = Record<'good' | 'bad', number[]>;

const BINS = 40;
const TICKS = [-10, -3, -1, 0, 1, 3, 10, 30, 100, 300, 1000];

/** Good scores lie near 0 and a clear defect's near 100, so the axis is asinh of the score. */
export function scoreHistogram(scores: Scores, trained: number, easel: Easel): Content {
  const places = [...scores.good, ...scores.bad, trained].map(Math.asinh).sort((a, b) => a - b);
  const width = (places[places.length - 1] - places[0] + 0.4) / BINS;
  // A bin ends at the threshold, so that no bar stands on its wrong side.
  const binOf = (place: number) => Math.ceil((place - Math.asinh(trained)) / width);
  const [first, last] = [binOf(places[0]) - 1, binOf(places[places.length - 1]) + 1];
  const [min, max] = [first - 1, last].map((bin) => Math.asinh(trained) + bin * width);
  let threshold = Number(easel.form?.get('threshold') || trained);

  const datasets = (['good', 'bad'] as const).map((side) => {
    const data = Array.from({ length: last - first + 1 }, (_, bin) => ({ x: min + (bin + 0.5) * width, y: 0 }));
    for (const score of scores[side]) data[binOf(Math.asinh(score)) - first].y++;
    const backgroundColor = side === 'good' ? COLOURS.blue : COLOURS.orange;
    return { label: say(`report.inspect.${side}`), data, backgroundColor, barPercentage: 1, categoryPercentage: 0.9 };
  });
  const line: Plugin = {
    id: 'threshold',
    afterDatasetsDraw({ ctx, chartArea, scales }: Chart) {
      ctx.fillStyle = easel.ink;
      ctx.fillRect(scales.x.getPixelForValue(Math.asinh(threshold)) - 1, chartArea.top, 2, chartArea.height);
    },
  };
  const outcome = el('p');
  const { chart, element } = easel.chart(
    say('report.inspect.scores'),
    [say('report.inspect.score'), say('report.inspect.pictures')],
    {
      type: 'bar',
      data: { datasets },
      plugins: [line],
      options: {
        scales: {
          x: {
            type: 'linear',
            min,
            max,
            stacked: true,
            offset: false,
            grid: { offset: false },
            afterBuildTicks: (axis) =>
              void (axis.ticks = TICKS.map(Math.asinh).flatMap((value) =>
                value > min && value < max ? { value } : [],
              )),
            ticks: { callback: (value) => figure(Math.sinh(Number(value))) },
          },
          y: { stacked: true, ticks: { precision: 0 } },
        },
        plugins: { tooltip: { enabled: false } },
      },
    },
  );

  function tell(): void {
    const share = (side: 'good' | 'bad', key: string, counts: (score: number) => boolean) =>
      scores[side].length > 0 &&
      ` ${say(`report.inspect.${key}`, { share: percent(scores[side].filter(counts).length / scores[side].length), count: figure(scores[side].length) })}`;
    fill(
      outcome,
      el('b', '', `${say('report.inspect.threshold')} ${figure(threshold)} ·`),
      share('good', 'stops', (score) => score > threshold),
      share('bad', 'passes', (score) => score <= threshold),
    );
  }
  tell();
  const { form } = easel;
  if (!form) return [element, outcome];

  const slider = Object.assign(el('input'), {
    type: 'range',
    min,
    max,
    step: width / 4,
    ariaLabel: say('report.inspect.threshold'),
  });
  const used = el('div');
  slider.valueAsNumber = Math.asinh(threshold);
  slider.oninput = () => {
    threshold = Number(Math.sinh(slider.valueAsNumber).toPrecision(3));
    chart.update();
    tell();
    fill(used);
  };
  const use = () => (form.set('threshold', threshold), fill(used, hint(say('report.inspect.inUse'))));
  return [element, slider, el('div', 'bar', outcome, button(say('report.inspect.use'), use)), used];
}
