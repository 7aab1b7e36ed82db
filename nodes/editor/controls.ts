// The markup of fields and sections.
import { el, folded, titled } from './dom';
import type { Field, Section } from './fields';
import { say } from './words';

export const COLUMN_LIST = 'machining-column-list';

export const sayOf = (field: Field, part: string): string => say(`field.${field.words ?? field.name}.${part}`);

export function control(field: Field): HTMLElement {
  if (field.kind === 'choice') {
    return el(
      'select',
      '',
      field.choices?.map((choice) => new Option(sayOf(field, `choice.${choice || 'unset'}`), choice)),
    );
  }
  const input = Object.assign(el('input'), { type: field.kind === 'flag' ? 'checkbox' : 'text' });
  if (['text', 'number', 'names'].includes(field.kind)) input.placeholder = sayOf(field, 'hint');
  if (field.isColumn) input.setAttribute('list', COLUMN_LIST);
  return input;
}

/** Node-RED fills and saves the controls that have its prefix. Lists are not text, so the form handles them. */
export const idOf = ({ name, kind }: Field, prefix: string): string =>
  (kind === 'names' || kind === 'rows' ? 'machining-' : prefix) + name;

function formRow(field: Field, prefix: string): HTMLElement {
  const id = idOf(field, prefix);
  const label = Object.assign(el('label', '', sayOf(field, 'label')), { htmlFor: id });
  const input = Object.assign(field.kind === 'rows' ? el('ol') : control(field), { id });
  const row = el('div', field.kind, field.kind === 'flag' ? [input, label] : [label, input]);
  row.classList.add('form-row');
  return row;
}

export function sectionOf({ title, open, fields }: Section, prefix = 'node-input-'): HTMLElement {
  const rows = fields.map((field) => formRow(field, prefix));
  if (!title) return el('div', '', rows);
  return (open ? titled : folded)(say(`section.${title}`), rows);
}

/** A place that is filled once the form is open. */
export function slot(name: string): HTMLElement {
  const element = el('div');
  element.dataset.slot = name;
  return element;
}
