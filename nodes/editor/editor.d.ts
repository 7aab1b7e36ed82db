// The parts of Node-RED's editor that the forms use.

interface EditorNode extends Record<string, unknown> {
  id: string;
  type: string;
  z?: string;
  _config?: Record<string, string>;
}

declare const RED: {
  _(key: string): string;
  events: { on(event: 'nodes:add', listener: (node: EditorNode) => void): void };
  nodes: { subflow(id?: string): object | undefined };
  user: { hasPermission(permission: string): boolean };
  utils: { validatePropertyExpression(expression: string): boolean };
};

interface JQuery {
  editableList(options: object): JQuery;
  editableList(method: 'addItems', items: unknown): void;
  editableList(method: 'items' | 'empty'): JQuery;
  typedInput(options: object): void;
}

interface Window {
  machiningForms?: object;
}

declare module '*.css' {
  const text: string;
  export default text;
}
