import { resolve } from 'node:path';
import type { NodeAPI } from 'node-red';

export type Locate = (path: string) => string;

/** A relative path starts where it does for Node-RED's file nodes, so that both mean the same file. */
export function locator(RED: NodeAPI): Locate {
  const { fileWorkingDirectory } = RED.settings as { fileWorkingDirectory?: string };
  return (path) => (fileWorkingDirectory ? resolve(fileWorkingDirectory, path) : path);
}
