// Draws charts in the colours of the place where they stand.
import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Legend,
  LinearScale,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
  type ChartConfiguration,
  type ChartOptions,
} from 'chart.js';
import { el, picture, titled, type Content } from '../dom';
import type { Form } from '../form';

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  Legend,
  LinearScale,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
);

/** They read on light and dark, and blue and orange differ for the colour-blind too. */
export const COLOURS = { blue: '#3d8bd0', orange: '#e8862e', green: '#35a275', grey: '#8b9299' };
const PAPER_SIZE = { width: 720, height: 320 };

type Drawing = ChartConfiguration<'scatter' | 'bar'>;

export class Easel {
  private charts: Chart[] = [];

  /** Without a form, it draws for a page that is saved. */
  constructor(
    private readonly place: HTMLElement,
    readonly form?: Form,
  ) {}

  get ink(): string {
    return getComputedStyle(this.place).color;
  }

  chart(title: string, [x, y]: string[], { options = {}, ...drawing }: Drawing, ...caption: Content[]) {
    const canvas = Object.assign(el('canvas'), { role: 'img', ariaLabel: title }, !this.form && PAPER_SIZE);
    const frame = el('div', this.form ? 'chart' : '', canvas);
    const color = this.ink;
    const axis = (text: string) => ({
      title: { display: Boolean(text), text, color },
      ticks: { color },
      grid: { color: '#8883' },
    });
    const usual: ChartOptions = {
      animation: false,
      responsive: Boolean(this.form),
      maintainAspectRatio: false,
      devicePixelRatio: 2,
      scales: { x: axis(x), y: axis(y) },
      plugins: {
        legend: { display: drawing.data.datasets.some(({ label }) => label), labels: { color, boxWidth: 12 } },
      },
    };
    const chart = new Chart(canvas, { ...drawing, options: $.extend(true, usual, options) } as ChartConfiguration);
    this.charts.push(chart);
    return { chart, element: titled(title, frame, caption) };
  }

  clear(): void {
    for (const chart of this.charts) chart.destroy();
    this.charts = [];
  }

  /** Turns each chart into a picture. */
  freeze(): void {
    for (const { canvas } of this.charts) canvas.replaceWith(picture(canvas.toDataURL(), canvas.ariaLabel ?? '') || '');
    this.clear();
  }
}
