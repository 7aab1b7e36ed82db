// Every string given to these functions becomes text, never markup.

export type Content = Node | string | false | undefined | Content[];

const nodesOf = (content: Content): (Node | string)[] =>
  Array.isArray(content) ? content.flatMap(nodesOf) : content ? [content] : [];

export const fill = (parent: Element, ...content: Content[]): void => parent.replaceChildren(...nodesOf(content));

/** `kind` lists its classes, without their prefix. */
export function el<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, kind = '', ...content: Content[]) {
  const element = document.createElement(tag);
  if (kind) element.className = kind.replace(/\S+/g, 'machining-$&');
  fill(element, content);
  return element;
}

export function button(label: string, onClick: () => unknown, isPrimary = false): HTMLButtonElement {
  const element = Object.assign(el('button', isPrimary ? 'primary' : '', label), { type: 'button', onclick: onClick });
  element.classList.add('red-ui-button');
  return element;
}

export function checkbox(label: string, checked: boolean, onChange: (checked: boolean) => void): HTMLInputElement {
  const box = Object.assign(el('input'), { type: 'checkbox', ariaLabel: label, checked });
  box.onchange = () => onChange(box.checked);
  return box;
}

export const tableRow = (cells: Content[], tag: 'td' | 'th' = 'td') =>
  el(
    'tr',
    '',
    cells.map((cell) => el(tag, '', cell)),
  );

export function table(heads: Content[], rows: Content[][], kind = ''): HTMLElement {
  const parts = [
    el('thead', '', tableRow(heads, 'th')),
    el(
      'tbody',
      '',
      rows.map((cells) => tableRow(cells)),
    ),
  ];
  return el('div', `table ${kind}`, el('table', '', parts));
}

/** An imported model could name any address here. */
export const picture = (url: string | undefined, alt: string) =>
  url?.startsWith('data:image/') && Object.assign(el('img'), { src: url, alt, draggable: false });

export const titled = (title: string, ...content: Content[]) => el('section', '', el('h4', '', title), content);

export const folded = (title: string, ...content: Content[]) => el('details', '', el('summary', '', title), content);

export const note = (tone: 'good' | 'warning' | 'bad', ...content: Content[]) => el('div', `note ${tone}`, content);

export const hint = (...content: Content[]) => el('p', 'hint', content);

export function download(name: string, content: Blob): void {
  const link = Object.assign(el('a'), { href: URL.createObjectURL(content), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}
