// The parts of Node-RED's editor that the forms use.

interface EditorNode extends Record<string, unknown> {
  type: string;
  _config?: Record<string, string>;
}

declare const RED: {
  _(key: string): string;
  events: { on(event: 'nodes:add', listener: (node: EditorNode) => void): void };
};

interface JQuery {
  editableList(options: object): JQuery;
  editableList(method: 'addItems', items: unknown): void;
  editableList(method: 'items'): JQuery;
}

interface Window {
  machiningForms?: object;
}
