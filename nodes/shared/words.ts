// The runtime and the editor share one catalogue.

export const CATALOGUE = '@shopfloor/node-red-machining/machining-settings';

/** Fills in each `{name}`. Node-RED's own way would also read marks within a user's text. */
export const fillIn = (text: string, values: Record<string, unknown> = {}): string =>
  text.replace(/\{(\w+)\}/g, (mark, name: string) => (name in values ? String(values[name]) : mark));
