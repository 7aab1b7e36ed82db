// A table's columns, each with a tick for every part that it could play.
import { nameKey, respelled } from '../../../lib/table/names';
import type { ColumnProfile, Preview, TablePreview } from '../../../lib/workbench/answers';
import { COLUMN_LIST, sayOf } from '../controls';
import type { TaskForm } from '../define-task';
import { button, checkbox, el, fill, folded, hint, note, table, type Content } from '../dom';
import type { Field, Row } from '../fields';
import type { Form } from '../form';
import { figure, inWords, range, say } from '../words';

const ANSWERS = ['targets', 'label', 'route'];
const MOST_WARNINGS = 8;

const valuesOf = (column: ColumnProfile) => (column.range ? range(column.range, 4) : column.examples.join(', '));

export class ColumnTicks {
  /** The first is the inputs. */
  private readonly roles: Field[];
  private readonly warnings = Object.assign(el('div'), { ariaLive: 'polite' });
  private boxes: { role: Field; name: string; box: HTMLInputElement }[] = [];
  private columns: ColumnProfile[] = [];

  constructor(
    private readonly form: Form,
    private readonly task: TaskForm,
  ) {
    const names = task.ticks ?? task.columns.map(({ name }) => name);
    this.roles = names.map((name) => form.field(name));
    form.onChange([...new Set([...names, 'inputColumns'])], () => this.update());
  }

  private ticked({ name, kind }: Field): string[] {
    const value = this.form.get(name);
    const asInTable = (names: string[]) =>
      respelled(
        names,
        this.columns.map((column) => column.name),
      );
    if (kind !== 'rows') return asInTable([value as string | string[]].flat().filter(Boolean));
    const listed = (value as Row[]).flatMap((row) => (row.name as string | undefined) ?? []);
    return asInTable([...new Set([...listed, ...(this.form.get('inputColumns') as string[])])]);
  }

  private write({ name, kind }: Field, names: string[]): void {
    if (kind !== 'rows') return this.form.set(name, kind === 'names' ? names : names.at(-1));
    const rows = this.form.get(name) as Row[];
    this.form.set(
      name,
      names.map(
        (column) =>
          rows.find((row) => row.name === column) ??
          rows.find((row) => !this.has(String(row.name)) && nameKey(String(row.name)) === nameKey(column)) ?? {
            name: column,
          },
      ),
    );
    this.form.set('inputColumns', []);
  }

  private tick(role: Field, name: string, isOn: boolean): void {
    for (const each of isOn && !this.task.overlaps ? this.roles : [role]) {
      const others = this.ticked(each).filter((other) => other !== name);
      this.write(each, each === role && isOn ? [...others, name] : others);
    }
  }

  private tickAllInputs(isOn: boolean): void {
    const [inputs, ...others] = this.roles;
    const taken = this.task.overlaps ? [] : others.flatMap((role) => this.ticked(role));
    this.write(inputs, isOn ? this.columns.flatMap(({ name }) => (taken.includes(name) ? [] : name)) : []);
  }

  private has(name: string): boolean {
    return this.columns.some((column) => column.name === name);
  }

  /** A choice that fits the new table stays. */
  private guess({ guesses }: TablePreview): boolean {
    if (this.roles.some((role) => this.ticked(role).some((name) => this.has(name)))) return false;
    this.roles.forEach((role, i) => this.write(role, [guesses[i === 0 ? 'inputs' : role.name] ?? []].flat()));
    return true;
  }

  show({ table: preview }: Preview, isNew: boolean): Content {
    if (!preview) return undefined;
    this.columns = preview.columns;
    this.boxes = [];
    const isGuessed = isNew && this.guess(preview);
    const names = this.columns.map(({ name }) => name);
    $(this.form.root)
      .find(`#${COLUMN_LIST}`)
      .empty()
      .append(names.map((name) => new Option(name)));
    const boxFor = (role: Field, name: string) => {
      const box = checkbox(`${name}: ${sayOf(role, 'tick')}`, false, (isOn) => this.tick(role, name, isOn));
      this.boxes.push({ role, name, box });
      return box;
    };
    const rows = this.columns.map((column) => [
      [el('b', '', column.name), el('small', '', say(`data.type.${column.type}`))],
      Object.assign(el('span', 'values', valuesOf(column)), { title: valuesOf(column) }),
      figure(column.gaps),
      ...this.roles.map((role) => boxFor(role, column.name)),
    ]);
    const all = checkbox(say('data.all'), false, (isOn) => this.tickAllInputs(isOn));
    const heads = [
      ...['column', 'values', 'gaps'].map((key) => say(`data.${key}`)),
      ...this.roles.map((role, i) => [sayOf(role, 'tick'), i === 0 && names.length > 10 && all]),
    ];
    this.update();
    const firstRows = table(
      names,
      preview.rows.map((row) => names.map((name) => inWords(row[name]))),
      'rows-shown',
    );
    return [
      isGuessed && hint(say('data.guessed')),
      table(heads, rows, 'ticks'),
      this.warnings,
      folded(say('data.firstRows'), firstRows),
    ];
  }

  private update(): void {
    const ticked = new Map(this.roles.map((role) => [role, this.ticked(role)]));
    for (const { role, name, box } of this.boxes) box.checked = ticked.get(role)?.includes(name) ?? false;
    const [inputs, ...others] = ticked.values();
    const answers = this.roles.flatMap((role) => (ANSWERS.includes(role.name) ? this.ticked(role) : []));
    const isInput = (name: string) => (inputs.length > 0 ? inputs.includes(name) : !others.flat().includes(name));
    const doubts = this.columns.flatMap(({ name, flaw, twins }) => {
      const other = !this.task.overlaps && twins.find((twin) => answers.includes(twin));
      if (!isInput(name)) return [];
      return other ? say('data.twin', { name, other }) : flaw ? say(`data.flaw.${flaw}`, { name }) : [];
    });
    const absent = [inputs, ...others].flat().filter((name) => !this.has(name));
    fill(
      this.warnings,
      absent.slice(0, MOST_WARNINGS).map((name) => note('bad', say('data.absent', { name }))),
      doubts.slice(0, MOST_WARNINGS).map((doubt) => note('warning', doubt)),
      this.suspects(),
      inputs.length === 0 && hint(say('data.noInputs')),
      this.task.overlaps && others[0].length === 0 && hint(say('data.noneFiltered')),
    );
  }

  private suspects(): Content {
    const values = [...new Set(this.columns.flatMap(({ suspects }) => suspects))].slice(0, MOST_WARNINGS);
    const accept = () => this.form.set('missingValues', [...(this.form.get('missingValues') as string[]), ...values]);
    const words = say('data.suspects', { values: values.join(', ') });
    return (
      values.length > 0 &&
      note('warning', el('div', 'bar', el('span', '', words), button(say('data.takeAsGaps'), accept)))
    );
  }
}
