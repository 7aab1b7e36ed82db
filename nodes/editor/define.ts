// A node's definition for the editor, with the defaults, form and handlers that follow from its fields.
import { sectionOf, slot } from './controls';
import { el, type Content } from './dom';
import { defaultOf, type Section } from './fields';
import { Form } from './form';

export const RESOURCES = 'resources/@shopfloor/node-red-machining';

interface Definition extends Record<string, unknown> {
  category?: string;
  defaults?: object;
  /** Adds to the form once it is open. */
  onOpen?(this: void, form: Form): void;
}

export function define(
  type: string,
  sections: Section[],
  { onOpen, ...definition }: Definition,
  layout?: Content,
): object {
  const prefix = definition.category === 'config' ? 'node-config-input-' : 'node-input-';
  const fields = sections.flatMap((section) => section.fields);
  const markup = el('div', 'form', layout ?? [sections.map((section) => sectionOf(section, prefix)), slot('more')]);
  markup.dataset.type = type;
  $('<script type="text/html">').attr('data-template-name', type).text(markup.outerHTML).appendTo('body');
  let form: Form | undefined;
  const close = () => form?.life.abort();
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
      form = new Form(this, $(`.machining-form[data-type=${type}]`).last()[0], fields, prefix);
      onOpen?.(form);
    },
    oneditsave() {
      form?.save();
      close();
    },
    oneditcancel: close,
    oneditdelete: close,
    ...definition,
    defaults: { ...Object.fromEntries(fields.map((field) => [field.name, defaultOf(field)])), ...definition.defaults },
  };
}
