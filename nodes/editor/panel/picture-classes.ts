// A picture of each class, with a tick for those that pass.
import type { Preview } from '../../../lib/workbench/answers';
import { checkbox, el, picture, type Content } from '../dom';
import type { Form } from '../form';
import { figure, say } from '../words';
import { RegionDrawing } from './region-drawing';

const USUAL = 'good';

export class PictureClasses {
  private readonly drawing: RegionDrawing;
  private readonly boxes = new Map<string, HTMLInputElement>();

  constructor(private readonly form: Form) {
    this.drawing = new RegionDrawing(form);
    form.onChange(['passClasses'], () => this.boxes.forEach((box, label) => (box.checked = this.passes(label))));
  }

  private passes(label: string): boolean {
    const named = this.form.get('passClasses') as string[];
    return (named.length > 0 ? named : [USUAL]).some((name) => name.toLowerCase() === label.toLowerCase());
  }

  show({ classes = [] }: Preview): Content {
    this.boxes.clear();
    const write = () =>
      this.form.set(
        'passClasses',
        [...this.boxes].flatMap(([label, box]) => (box.checked ? label : [])),
      );
    const cards = classes.map(({ label: folder, count, picture: url }) => {
      const label = folder || USUAL;
      const box = checkbox(`${label}: ${say('data.passes')}`, this.passes(label), write);
      this.boxes.set(label, box);
      const words = [el('b', '', label), el('small', '', say('data.count', { count: figure(count) }))];
      return el(
        'figure',
        '',
        picture(url, label),
        el('figcaption', '', words, el('label', '', box, say('data.passes'))),
      );
    });
    const sample = classes.find(({ label }) => this.passes(label || USUAL)) ?? classes.at(0);
    return [el('div', 'gallery', cards), this.drawing.on(sample?.picture)];
  }
}
