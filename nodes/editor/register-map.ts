// Shows which word holds which value, as the runtime will lay them out.
import type { PlacedRegister } from '../../lib/plc/placed-register';
import { fill, table } from './dom';
import type { Form } from './form';
import { ask, attempt, newest } from './server';
import { range, say } from './words';

const rowOf = ({ name, type, first, last, bit, low, high }: PlacedRegister) => [
  [first === last ? String(first) : `${first}–${last}`, bit !== undefined && `, ${say('map.bit', { bit })}`],
  name,
  type === 'float32' ? type : range([low, high], 10),
];

export function showRegisterMap(form: Form): void {
  const [place, begin] = [form.slot('more'), newest()];
  const show = () =>
    attempt(place, async () => {
      const isNewest = begin();
      const isNamed = (form.get('registers') as { name?: string }[]).some(({ name }) => name);
      const placed = isNamed ? await ask<PlacedRegister[]>(form, 'map') : [];
      const heads = ['word', 'name', 'range'].map((key) => say(`map.${key}`));
      if (isNewest()) fill(place, placed.length > 0 && table(heads, placed.map(rowOf)));
    });
  form.onChange(['registers'], show);
  void show();
}
