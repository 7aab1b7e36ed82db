// A result over two settings, as bands of equal height.
import type { Chart, Plugin } from 'chart.js';
import { el, hint, type Content } from '../../dom';
import { figure, inWords, say } from '../../words';
import type { Easel } from '../easel';
import { points } from './pieces';

export interface Contour {
  axes: { name: string; low: number; high: number }[];
  held: Record<string, unknown>;
  /** A row for each step of the second axis. */
  heights: number[][];
  trials: number[][];
}

const BANDS = ['#f3f7c9', '#d3edb5', '#a3d9b8', '#68c2c0', '#3ca4c2', '#2b80b8', '#2f5aa5', '#2c3c8e'];
const PIXELS = 400;

/** `across` and `up` run from 0 to below 1. */
function heightAt(heights: number[][], across: number, up: number): number {
  const [x, y] = [across * (heights[0].length - 1), up * (heights.length - 1)];
  const between = (low: number, high: number, place: number) => low + (high - low) * (place % 1);
  const along = (row: number[]) => between(row[Math.floor(x)], row[Math.floor(x) + 1], x);
  return between(along(heights[Math.floor(y)]), along(heights[Math.floor(y) + 1]), y);
}

function paint(heights: number[][], low: number, step: number): HTMLCanvasElement {
  const canvas = Object.assign(el('canvas'), { width: PIXELS, height: PIXELS });
  const colours = BANDS.map((hex) => [...[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)), 255]);
  const image = new ImageData(PIXELS, PIXELS);
  for (let pixel = 0; pixel < PIXELS ** 2; pixel++) {
    const height = heightAt(heights, (pixel % PIXELS) / PIXELS, (PIXELS - 1 - Math.floor(pixel / PIXELS)) / PIXELS);
    image.data.set(colours[Math.max(0, Math.min(BANDS.length - 1, Math.floor((height - low) / step) || 0))], 4 * pixel);
  }
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}

export function contourChart(name: string, contour: Contour | undefined, easel: Easel): Content {
  if (!contour) return undefined;
  const { axes, held, heights, trials } = contour;
  const low = Math.min(...heights.flat());
  const step = (Math.max(...heights.flat()) - low) / BANDS.length;
  const painting = paint(heights, low, step);
  const bands: Plugin = {
    id: 'bands',
    beforeDatasetsDraw: ({ ctx, chartArea: { left, top, width, height } }: Chart) =>
      ctx.drawImage(painting, left, top, width, height),
  };
  const key = BANDS.map((colour, i) => {
    const swatch = el('span', '', `≥ ${figure(low + i * step)}`);
    swatch.style.borderTopColor = colour;
    return swatch;
  });
  const [x, y] = axes.map((axis) => ({ min: axis.low, max: axis.high }));
  const datasets = [
    { data: points(trials), backgroundColor: '#fff', borderColor: '#222', pointRadius: 4, clip: false as const },
  ];
  return easel.chart(
    say('report.optimize.contour', { name, x: axes[0].name, y: axes[1].name }),
    axes.map((axis) => axis.name),
    { type: 'scatter', data: { datasets }, plugins: [bands], options: { scales: { x, y } } },
    el('div', 'key', key),
    Object.keys(held).length > 0 && hint(say('report.optimize.held', { settings: inWords(held) })),
  ).element;
}
