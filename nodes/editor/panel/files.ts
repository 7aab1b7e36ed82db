// Takes files from a person, by a drop or a button.
import { button, el, hint } from '../dom';
import { say } from '../words';

export interface Chosen {
  file: File;
  /** From the dropped or chosen folder down. */
  path: string[];
}

async function walk(entry: FileSystemEntry): Promise<Chosen[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ file, path: entry.fullPath.split('/').slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Chosen[][] = [];
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.map(walk))));
  }
}

async function dropped({ items }: DataTransfer): Promise<Chosen[]> {
  const found = Array.from(items, async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? walk(entry) : file ? [{ file, path: [file.name] }] : [];
  });
  return (await Promise.all(found)).flat();
}

export type Picker = 'chooseFile' | 'chooseFiles' | 'chooseFolder';
type Take = (files: Chosen[]) => unknown;

function offer(files: Chosen[], take: Take): void {
  const visible = files.filter(({ path }) => !path.some((name) => name.startsWith('.')));
  if (visible.length > 0) take(visible);
}

export function pickButton(label: string, picker: Picker, take: Take): HTMLButtonElement {
  const kind = { multiple: picker === 'chooseFiles', webkitdirectory: picker === 'chooseFolder' };
  return button(label, () => {
    const input = Object.assign(el('input'), { type: 'file', ...kind });
    input.onchange = () =>
      offer(
        Array.from(input.files ?? [], (file) => ({ file, path: (file.webkitRelativePath || file.name).split('/') })),
        take,
      );
    input.click();
  });
}

export function dropZone(invitation: string, pickers: Picker[], take: Take): HTMLElement {
  const buttons = pickers.map((picker) => pickButton(say(`data.${picker}`), picker, take));
  const zone = el('div', 'drop', el('p', '', invitation), el('div', 'buttons', buttons), hint(say('data.limit')));
  for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
    zone.addEventListener(type, (event) => {
      // Node-RED would take the file for a flow to import.
      event.preventDefault();
      event.stopPropagation();
      zone.classList.toggle('machining-over', type === 'dragenter' || type === 'dragover');
      if (type === 'drop' && event.dataTransfer) void dropped(event.dataTransfer).then((files) => offer(files, take));
    });
  }
  return zone;
}

/** Each file's name within its class. A folder that holds other folders is no class itself. */
export function namesOf(files: Chosen[]): string[] {
  const parents = new Set(files.flatMap(({ path }) => (path.length > 2 ? path[0] : [])));
  return files.map(({ path }) => {
    const [first, ...rest] = parents.has(path[0]) ? path.slice(1) : path;
    return rest.length > 0 ? `${first}/${rest.join('-')}` : first;
  });
}
