// The form that all learning nodes share.
import { COLUMN_LIST, sectionOf, slot } from './controls';
import { define, RESOURCES } from './define';
import { el } from './dom';
import { kit, type Field, type Section } from './fields';
import type { Form } from './form';
import { attempt } from './server';
import { prepareTabs, tabsOf } from './tabs';
import { say } from './words';

export interface TaskForm {
  /** Those that are this node's own. */
  commands?: string[];
  usualCommand?: string;
  takes?: 'tables' | 'signals' | 'pictures';
  /** The fields that name columns or classes, which a person ticks instead. */
  columns: Field[];
  /** The fields that ticks go into, where those are others. */
  ticks?: string[];
  /** Whether one column may have several ticks. */
  overlaps?: boolean;
  /** The open ones stand before Train, and the rest are folded away under Settings. */
  sections: Section[];
}

const { text, names, choice, properties, runtime } = kit;
const READING = [
  names('categories'),
  names('missingValues'),
  text('encoding'),
  choice('decimal', ['', 'point', 'comma']),
  choice('dateOrder', ['', 'day-first', 'month-first']),
  text('sheet'),
];

/** The editor reads `inputs` as a number of ports, so the columns that a flow lists there move to `inputColumns`. */
function rescueInputs(node: EditorNode): void {
  const given: unknown = JSON.parse(node._config?.inputs ?? '1');
  if (typeof given !== 'number') node.inputColumns ??= given;
  node.inputs = 1;
}

/** The panel and its charts are fetched when a form is first opened, to keep the editor's start light. */
function open(form: Form, task: TaskForm): void {
  prepareTabs(form.root);
  void attempt(form.slot('source'), async () => {
    const panel = (await import(
      new URL(`${RESOURCES}/panel.js`, document.baseURI).href
    )) as typeof import('./panel/panel');
    if (!form.life.signal.aborted) panel.openPanel(form, task);
  });
}

export function defineTask(type: string, task: TaskForm): object {
  RED.events.on('nodes:add', (node) => node.type === type && rescueInputs(node));
  const { commands = [], usualCommand = 'predict', columns, sections } = task;
  const takesPictures = task.takes === 'pictures';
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
  const command = choice('command', everyCommand, {
    words: takesPictures ? 'pictureCommand' : 'command',
    value: usualCommand,
  });
  const [name, path] = [{ fields: [text('name')] }, { fields: [text('dataPath')] }];
  const typed = takesPictures
    ? [{ fields: columns }]
    : [
        { title: 'typedColumns', fields: columns },
        { title: 'tables', fields: READING },
      ];
  const essential = sections.filter((section) => section.open);
  const expert = [
    { fields: [command, text('model'), ...properties] },
    ...sections.filter((section) => !section.open),
    runtime,
  ];
  const shown = (some: Section[]) => some.map((section) => sectionOf(section));
  const layout = [
    sectionOf(name),
    tabsOf({
      train: [slot('source'), sectionOf(path), slot('preview'), shown(typed), shown(essential), slot('training')],
      report: slot('report'),
      try: slot('try'),
      versions: slot('versions'),
      settings: shown(expert),
    }),
    Object.assign(el('datalist'), { id: COLUMN_LIST }),
  ];
  const definition = {
    inputs: 1,
    outputs: 3,
    inputLabels: () => say('port.input'),
    outputLabels: (port: number) => say(`port.${['go', 'attention', 'reports'][port]}`),
    defaults: { inputs: { value: 1 } },
    onOpen: (form: Form) => open(form, task),
  };
  return define(type, [name, path, ...typed, ...essential, ...expert], definition, layout);
}
