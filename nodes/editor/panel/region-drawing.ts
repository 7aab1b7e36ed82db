// Regions are drawn on a picture here, and can be typed in their list.
import { el, fill, picture, type Content } from '../dom';
import type { Row } from '../fields';
import type { Form } from '../form';
import { say } from '../words';

const LEAST_PERCENT = 2;

function outline({ action = 'inspect', x = 0, y = 0, width = 100 - Number(x), height = 100 - Number(y) }: Row) {
  const box = el('div', action === 'ignore' ? 'region bad' : 'region good');
  const [left, top, wide, high] = [x, y, width, height].map((value) => `${Number(value)}%`);
  Object.assign(box.style, { left, top, width: wide, height: high });
  return box;
}

export class RegionDrawing {
  private readonly sheet = el('div', 'sheet');
  private readonly action = el(
    'select',
    '',
    ['inspect', 'ignore'].map((name) => new Option(say(`regions.${name}`), name)),
  );
  private start: number[] | undefined;

  constructor(private readonly form: Form) {
    form.onChange(['regions'], () => this.draw());
    this.sheet.onpointerdown = (event) => {
      this.sheet.setPointerCapture(event.pointerId);
      this.start = this.pointOf(event);
    };
    this.sheet.onpointermove = (event) => this.draw(this.dragged(event));
    this.sheet.onpointerup = (event) => {
      const added = this.dragged(event);
      this.start = undefined;
      form.set('regions', [...(form.get('regions') as Row[]), ...added]);
    };
  }

  private pointOf({ clientX, clientY }: PointerEvent): number[] {
    const { left, top, width, height } = this.sheet.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((share) =>
      Math.round(100 * Math.max(0, Math.min(1, share))),
    );
  }

  private dragged(event: PointerEvent): Row[] {
    if (!this.start) return [];
    const [[x1, y1], [x2, y2]] = [this.start, this.pointOf(event)];
    const [width, height] = [Math.abs(x2 - x1), Math.abs(y2 - y1)];
    if (Math.min(width, height) < LEAST_PERCENT) return [];
    return [{ action: this.action.value, x: Math.min(x1, x2), y: Math.min(y1, y2), width, height }];
  }

  private draw(unfinished: Row[] = []): void {
    fill(this.sheet, [...(this.form.get('regions') as Row[]), ...unfinished].map(outline));
  }

  on(url: string | undefined): Content {
    this.draw();
    const how = el('label', 'bar sentence', say('regions.how'), this.action);
    return url && [how, el('div', 'drawing', picture(url, say('section.regions')), this.sheet)];
  }
}
