import type { Node, NodeAPI, NodeDef } from 'node-red';
import { RegisterMap } from '../../lib/plc/registers';
import { SettingsReader, type Config } from '../../lib/settings';
import { addFormRoute, formSettings, rememberDeployed } from '../admin/form-route';
import { Properties } from '../shared/properties';
import { StatusLine, wordsOf } from '../shared/status';

function converterFor(definition: Config): (payload: unknown) => unknown {
  const map = new RegisterMap(definition);
  const direction = new SettingsReader(definition).choice('direction', ['decode', 'encode']) ?? 'decode';
  return (payload) => map[direction](payload);
}

export = (RED: NodeAPI): void => {
  addFormRoute(RED, 'plc-registers/map', 'read', ({ node }) => new RegisterMap(formSettings(RED, node)).layout);
  RED.nodes.registerType('plc-registers', function (this: Node, definition: NodeDef & Config) {
    RED.nodes.createNode(this, definition);
    rememberDeployed(this, definition);
    const status = new StatusLine(this, wordsOf(RED));
    const properties = new Properties(RED, definition);
    let convert: (payload: unknown) => unknown;
    let failing = false;
    try {
      convert = converterFor(definition);
    } catch (error) {
      // Every message then fails with the same error, where a Catch node can see it.
      convert = () => {
        throw error;
      };
      status.showError(error);
      this.error(error);
    }

    this.on('input', (msg, send, done) => {
      try {
        properties.write(msg, convert(properties.read(msg).payload));
      } catch (error) {
        failing = true;
        status.showError(error);
        return done(error as Error);
      }
      if (failing) status.show(() => ({}));
      failing = false;
      send(msg);
      done();
    });
    this.on('close', () => status.close());
  });
};
