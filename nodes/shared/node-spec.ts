import type { NodeAPI, NodeDef } from 'node-red';
import { readEngineSettings } from '../../lib/engine/select-engine';
import type { NodeSpec } from '../../lib/service/protocol';
import { SettingsReader, type Config } from '../../lib/settings';
import { locator } from './paths';
import { sharedSettings } from './shared-settings';

const PATHS = ['dataPath', 'backbone', 'rejectsFolder'];

function pathsIn(RED: NodeAPI, definition: Config): Config {
  const settings = new SettingsReader(definition);
  return Object.fromEntries(
    PATHS.flatMap((name) => {
      const path = settings.text(name);
      return path ? [[name, locator(RED)(path)]] : [];
    }),
  );
}

export function specOf(RED: NodeAPI, task: string, takes: NodeSpec['takes'], definition: NodeDef & Config): NodeSpec {
  const { folder, shared } = sharedSettings(RED, definition);
  // The editor takes `inputs` for the number of ports, so forms keep the columns in `inputColumns`.
  const inputs = definition.inputColumns ?? (typeof definition.inputs === 'number' ? [] : definition.inputs);
  return {
    id: definition.id,
    task,
    takes,
    model: new SettingsReader(definition).text('model') ?? definition.id,
    config: { ...definition, ...pathsIn(RED, definition), inputs },
    folder,
    timeoutMs: 1000 * (shared.number('timeoutSeconds', { min: 0.1, max: 3600 }) ?? 60),
    ...readEngineSettings(shared),
  };
}
