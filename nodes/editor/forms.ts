// Builds each node's form from a list of fields, so that all of them look and behave alike.
// Every node loads this script, and the first to do so defines it.
window.machiningForms ??= (() => {
  interface Field {
    name: string;
    kind: 'text' | 'number' | 'flag' | 'choice' | 'names' | 'rows' | 'settings';
    value?: unknown;
    choices?: string[];
    /** The fields of each row. */
    columns?: Field[];
    required?: boolean;
    /** The key of its words in the catalogue, where that is not its name. */
    words?: string;
  }
  interface Section {
    /** A section with a title starts folded, unless it is `open`. */
    title?: string;
    open?: boolean;
    fields: Field[];
  }

  // One catalogue serves every form.
  const say = (key: string) => RED._(`@shopfloor/node-red-machining/machining-settings:${key}`);
  const sayOf = (field: Field, part: string) => say(`field.${field.words ?? field.name}.${part}`);
  const isBlank = (value: unknown) => value === undefined || value === null || value === '';

  const joinNames = (names: unknown) =>
    Array.isArray(names) ? names.map((name) => (/[,，]/.test(name) ? `"${name}"` : name)).join(', ') : names;
  const splitNames = (text: string) =>
    (text.match(/\s*"[^"]*"|[^,，]+/g) ?? []).map((name) => name.trim().replace(/^"(.*)"$/, '$1')).filter(Boolean);

  /** A flow written by hand may give goals and ranges by name, as a message does. */
  function asRows(given: unknown): unknown[] {
    if (Array.isArray(given)) return given;
    return Object.entries(given ?? {}).map(([name, each]: [string, unknown]) =>
      typeof each === 'string'
        ? { name, aim: each.replace('ize', 'ise') }
        : Array.isArray(each)
          ? { name, values: each }
          : { name, ...(each as object) },
    );
  }

  function isValid(field: Field, value: unknown): boolean {
    if (field.kind === 'rows' || field.kind === 'names') {
      const list = (typeof value === 'string' ? splitNames(value) : asRows(value)) as Record<string, unknown>[];
      const rowsFit = list.every((row) => (field.columns ?? []).every((column) => isValid(column, row[column.name])));
      return rowsFit && (!field.required || list.length > 0);
    }
    if (isBlank(value)) return !field.required;
    return field.kind !== 'number' || Number.isFinite(Number(value)) || /^\$\{.+\}$/.test(value as string);
  }

  function control(field: Field): JQuery {
    if (field.kind === 'flag') return $('<input type="checkbox">');
    if (field.kind === 'settings') return $('<input type="text">');
    if (field.kind !== 'choice') return $('<input type="text">').attr('placeholder', sayOf(field, 'hint'));
    const options = (field.choices ?? []).map((choice) =>
      $('<option>')
        .val(choice)
        .text(sayOf(field, `choice.${choice || 'unset'}`)),
    );
    return $('<select>').append(options);
  }

  /** Node-RED fills and saves the controls that have its prefix. Lists are not text, so they are handled here. */
  const idOf = ({ name, kind }: Field, prefix: string) =>
    (kind === 'names' || kind === 'rows' ? 'machining-' : prefix) + name;

  function formRow(field: Field, prefix: string): JQuery {
    const id = idOf(field, prefix);
    const label = $('<label>').attr('for', id).text(sayOf(field, 'label'));
    const input = (field.kind === 'rows' ? $('<ol>') : control(field)).attr('id', id);
    return $(`<div class="form-row machining-${field.kind}">`).append(
      field.kind === 'flag' ? [input, label] : [label, input],
    );
  }

  function markup(sections: Section[], prefix: string): string {
    const blocks = sections.map(({ title, open, fields }) => {
      const heading = title ? $('<summary>').text(say(`section.${title}`)) : [];
      const rows = fields.map((field) => formRow(field, prefix));
      return $(title ? `<details${open ? ' open' : ''}>` : '<div>').append(heading, rows);
    });
    return $('<div class="machining-form">').append(blocks).prop('outerHTML') as string;
  }

  function markWhenInvalid(input: JQuery, field: Field): void {
    const mark = () => input.toggleClass('input-error', !isValid(field, input.val()));
    input.on('input change', mark);
    mark();
  }

  function prepareRows(list: JQuery, { columns = [] }: Field, rows: unknown): void {
    list.editableList({
      removable: true,
      sortable: true,
      height: 'auto',
      addItem(container: JQuery, _: number, row: Record<string, unknown>) {
        // Settings that the form has no control for are kept.
        container.addClass('machining-row').data('row', row);
        for (const column of columns) {
          const input = control(column).attr('data-name', column.name);
          input.val((row[column.name] ?? column.value ?? '') as string);
          markWhenInvalid(input, column);
          container.append($('<label>').append($('<span>').text(sayOf(column, 'label')), input));
        }
      },
    });
    list.editableList('addItems', asRows(rows));
  }

  function readRows(list: JQuery): object[] {
    return list
      .editableList('items')
      .toArray()
      .map((item) => {
        const inputs = $(item).find('[data-name]').toArray();
        const typed = Object.fromEntries(inputs.map((input) => [input.dataset.name, $(input).val()]));
        return Object.fromEntries(
          Object.entries({ ...$(item).data('row'), ...typed }).filter(([, value]) => !isBlank(value)),
        );
      });
  }

  function prepare(node: EditorNode, field: Field, prefix: string): void {
    const input = $(`#${idOf(field, prefix)}`);
    // A flow written by hand leaves out what it does not need, and opening its form must not change that meaning.
    const value = node[field.name] ?? field.value;
    if (field.kind === 'rows') prepareRows(input, field, value);
    else if (field.kind === 'names') markWhenInvalid(input.val((joinNames(value) ?? '') as string), field);
    else if (field.kind === 'flag') input.prop('checked', value === true || value === 'true');
    else if (field.kind === 'choice') input.val((value || (field.value ?? '')) as string);
  }

  function save(node: EditorNode, field: Field): void {
    const input = $(`#${idOf(field, '')}`);
    if (field.kind === 'rows') node[field.name] = readRows(input);
    if (field.kind === 'names') node[field.name] = splitNames(input.val() as string);
  }

  function defaultOf(field: Field): object {
    if (field.kind === 'settings') return { value: '', type: 'machining-settings', required: false };
    const empty = field.kind === 'names' || field.kind === 'rows' ? [] : field.kind === 'flag' ? false : '';
    return { value: field.value ?? empty, validate: (value: unknown) => isValid(field, value) };
  }

  /** A node's definition, with the defaults, form and edit handlers that follow from its sections. */
  function define(type: string, sections: Section[], definition: { category?: string; defaults?: object }): object {
    const prefix = definition.category === 'config' ? 'node-config-input-' : 'node-input-';
    const fields = sections.flatMap((section) => section.fields);
    $('<script type="text/html">').attr('data-template-name', type).text(markup(sections, prefix)).appendTo('body');
    return {
      category: 'machining',
      color: '#9ec5d6',
      icon: `${type}.svg`,
      label(this: EditorNode) {
        return this.name || type;
      },
      labelStyle(this: EditorNode) {
        return this.name ? 'node_label_italic' : '';
      },
      oneditprepare(this: EditorNode) {
        for (const field of fields) prepare(this, field, prefix);
      },
      oneditsave(this: EditorNode) {
        for (const field of fields) save(this, field);
      },
      ...definition,
      defaults: {
        ...Object.fromEntries(fields.map((field) => [field.name, defaultOf(field)])),
        ...definition.defaults,
      },
    };
  }

  /** The editor reads `inputs` as a number of ports, so the columns that a flow lists there move to `inputColumns`. */
  function rescueInputs(node: EditorNode): void {
    const given: unknown = JSON.parse(node._config?.inputs ?? '1');
    if (typeof given !== 'number') node.inputColumns ??= given;
    node.inputs = 1;
  }

  const of =
    (kind: Field['kind']) =>
    (name: string, more: Partial<Field> = {}): Field => ({ name, kind, ...more });
  const [text, number, flag, names, rows] = (['text', 'number', 'flag', 'names', 'rows'] as const).map(of);
  const choice = (name: string, choices: string[], more: Partial<Field> = {}) =>
    of('choice')(name, { choices, value: choices[0], ...more });

  const runtime = { title: 'runtime', fields: [of('settings')('settings')] };

  /** A learning node: its own sections, between the ones that all such nodes have. */
  function defineTask(
    type: string,
    commands: string[],
    sections: Section[],
    takes: 'tables' | 'pictures' = 'tables',
    usualCommand = 'predict',
  ): object {
    RED.events.on('nodes:add', (node) => node.type === type && rescueInputs(node));
    const everyCommand = [
      'predict',
      'train',
      'evaluate',
      'learn',
      ...commands,
      'info',
      'versions',
      'activate',
      'cancel',
      'export',
      'import',
    ];
    const words = takes === 'tables' ? 'command' : 'pictureCommand';
    const first = {
      fields: [text('name'), choice('command', everyCommand, { words, value: usualCommand }), text('model')],
    };
    const tables = [
      names('categories'),
      names('missingValues'),
      text('encoding'),
      choice('decimal', ['', 'point', 'comma']),
    ];
    const last = takes === 'tables' ? [{ title: 'tables', fields: tables }, runtime] : [runtime];
    const definition = {
      inputs: 1,
      outputs: 3,
      outputLabels: (port: number) => say(`port.${['go', 'attention', 'reports'][port]}`),
      defaults: { inputs: { value: 1 } },
    };
    return define(type, [first, ...sections, ...last], definition);
  }

  $('<link rel="stylesheet" href="resources/@shopfloor/node-red-machining/forms.css">').appendTo('head');
  return { define, defineTask, say, runtime, text, number, flag, names, rows, choice };
})();
