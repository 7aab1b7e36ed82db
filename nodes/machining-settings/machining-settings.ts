import type { Node, NodeAPI, NodeDef } from 'node-red';

export = (RED: NodeAPI): void => {
  // The nodes that use these settings check them, so that a mistake reaches their Catch nodes.
  RED.nodes.registerType('machining-settings', function (this: Node & { config?: NodeDef }, definition: NodeDef) {
    RED.nodes.createNode(this, definition);
    this.config = definition;
  });
};
