import { resolve } from 'node:path';
import type { Node, NodeAPI } from 'node-red';
import { MachiningError } from '../../lib/errors';
import { SettingsReader, type Config } from '../../lib/settings';

/** The machining-settings that a node names, or else the defaults. */
export function sharedSettings(RED: NodeAPI, definition: Config): { folder: string; shared: SettingsReader } {
  const id = new SettingsReader(definition).text('settings');
  const node = id ? (RED.nodes.getNode(id) as (Node & { config: Config }) | null) : undefined;
  // The default folder would hold other models than the user means.
  if (node === null)
    throw new MachiningError('bad-setting', 'Its machining-settings node is missing, disabled or not yet deployed.');
  const shared = new SettingsReader(node?.config ?? {});
  return { folder: resolve(RED.settings.userDir ?? process.cwd(), shared.text('folder') ?? 'machining'), shared };
}
