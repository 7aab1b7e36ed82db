import { join } from 'node:path';

/** Any name as one harmless path segment, on any file system. Letters and digits of every script stay readable. */
function segment(name: string): string {
  const escape = (character: string) => Buffer.from(character).toString('hex').replace(/../g, '%$&');
  return name.replace(/[^\p{L}\p{N}_-]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$)./giu, escape);
}

export const modelFolder = (root: string, task: string, name: string): string =>
  join(root, 'models', task, segment(name));

export const nodeFolder = (root: string, id: string): string => join(root, 'nodes', segment(id));
