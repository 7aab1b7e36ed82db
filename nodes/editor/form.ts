// An open form: its values as they stand, whether or not they are saved.
import { control, idOf, sayOf } from './controls';
import { el } from './dom';
import { asRows, isBlank, isValid, joinNames, splitNames, type Field, type Row } from './fields';

function markWhenInvalid(input: JQuery, field: Field): void {
  const mark = () => input.toggleClass('input-error', !isValid(field, input.val()));
  input.on('input change', mark);
  mark();
}

function addRow(container: JQuery, columns: Field[], row: Row): void {
  // Settings that the form has no control for are kept.
  container.addClass('machining-row').data('row', row);
  for (const column of columns) {
    const input = $(control(column)).attr('data-name', column.name);
    input.val((row[column.name] ?? column.value ?? '') as string);
    markWhenInvalid(input, column);
    container.append(el('label', '', el('span', '', sayOf(column, 'label')), input[0]));
  }
}

function readRow(item: HTMLElement): Row {
  const inputs = $(item).find('[data-name]').toArray();
  const typed = Object.fromEntries(inputs.map((input) => [input.dataset.name, $(input).val()]));
  return Object.fromEntries(
    Object.entries({ ...$(item).data('row'), ...typed }).filter(([, value]) => !isBlank(value)),
  );
}

export class Form {
  /** Aborts when the form closes. */
  readonly life = new AbortController();

  constructor(
    readonly node: EditorNode,
    readonly root: HTMLElement,
    readonly fields: Field[],
    private readonly prefix: string,
  ) {
    for (const field of fields) this.prepare(field);
  }

  field(name: string): Field {
    const field = this.fields.find((each) => each.name === name);
    if (!field) throw new Error(`The form has no field ${name}.`);
    return field;
  }

  private input(name: string): JQuery {
    return $(this.root).find(`#${idOf(this.field(name), this.prefix)}`);
  }

  slot(name: string): HTMLElement {
    return $(this.root).find(`[data-slot=${name}]`)[0];
  }

  private prepare(field: Field): void {
    const { name, kind, columns = [] } = field;
    const input = this.input(name);
    if (kind === 'rows') {
      const changed = () => input.trigger('change');
      const addItem = (container: JQuery, _: number, row: Row) => addRow(container, columns, row);
      input.editableList({
        removable: true,
        sortable: true,
        height: 'auto',
        scrollOnAdd: false,
        addItem,
        removeItem: changed,
        sortItems: changed,
      });
    }
    if (kind === 'names') markWhenInvalid(input, field);
    // A flow written by hand leaves out what it does not need, and opening its form must not change that meaning.
    const value = kind === 'flag' ? (this.node[name] ?? field.value) : this.node[name] || field.value;
    if (!['text', 'number', 'settings'].includes(kind)) this.set(name, value);
    if (kind === 'property') input.typedInput({ types: ['msg'] });
  }

  get(name: string): unknown {
    const [{ kind }, input] = [this.field(name), this.input(name)];
    if (kind === 'rows')
      return input
        .editableList('items')
        .toArray()
        .map((item) => readRow($(item)[0]));
    if (kind === 'flag') return input.prop('checked');
    const text = (input.val() ?? '') as string;
    return kind === 'names' ? splitNames(text) : kind === 'settings' && text === '_ADD_' ? '' : text;
  }

  set(name: string, value: unknown): void {
    const [{ kind }, input] = [this.field(name), this.input(name)];
    if (kind === 'rows') {
      input.editableList('empty');
      input.editableList('addItems', asRows(value));
    } else if (kind === 'flag') input.prop('checked', value === true || value === 'true');
    else input.val((joinNames(value) ?? '') as string);
    input.trigger('change');
  }

  onChange(names: string[], listener: () => unknown): void {
    for (const name of names) {
      if (this.fields.some((field) => field.name === name))
        this.input(name)
          .parent()
          .on('change', () => void listener());
    }
  }

  /** The node as it would be deployed. */
  settings(): Row {
    const { id, fixed } = this.node;
    return { id, fixed, ...Object.fromEntries(this.fields.map(({ name }) => [name, this.get(name)])) };
  }

  save(): void {
    for (const { name, kind } of this.fields) if (kind === 'rows' || kind === 'names') this.node[name] = this.get(name);
  }
}
