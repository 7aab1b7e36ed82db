import { join } from 'node:path';
import { unescape } from 'node:querystring';

/** Any name as one harmless path segment, on any file system. Letters and digits of every script stay readable. */
export function segment(name: string): string {
  const escaped = (character: string) => Buffer.from(character).toString('hex').replace(/../g, '%$&');
  return name.replace(/[^\p{L}\p{N}_-]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$)./giu, escaped);
}

export const nameOfSegment = (text: string): string => unescape(text);

export const modelFolder = (root: string, task: string, name: string): string =>
  join(root, 'models', task, segment(name));

export const nodeFolder = (root: string, id: string): string => join(root, 'nodes', segment(id));
