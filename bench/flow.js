// A real Node-RED inside the benchmark's process.
const { once } = require('node:events');
const { mkdirSync, symlinkSync } = require('node:fs');
const { createServer } = require('node:http');
const { dirname, join } = require('node:path');
const RED = require('node-red');
const { name: PACKAGE } = require('../package.json');
const { freshFolder } = require('../test/support/folders');

/** Gives a function that sends a message to a node, and waits for the port of its answer. */
async function startFlow(nodes, peer) {
  const userDir = freshFolder();
  const link = join(userDir, 'node_modules', PACKAGE);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(join(__dirname, '..'), link, 'junction');
  const logging = { console: { level: 'error' } };
  RED.init(createServer(), {
    userDir,
    flowFile: 'flows.json',
    disableEditor: true,
    credentialSecret: false,
    logging,
    functionGlobalContext: { peer },
  });
  await Promise.all([once(RED.events, 'flows:started'), RED.start()]);
  const wired = [...nodes, { id: 'sink', type: 'change', rules: [] }].map((node) => ({
    ...node,
    z: 'tab',
    x: 0,
    y: 0,
    wires: node.id === 'sink' ? [] : [['sink'], ['sink'], ['sink']],
  }));
  const flows = [
    { id: 'tab', type: 'tab' },
    { id: 'portable', type: 'machining-settings', engine: 'onnxruntime-web' },
    ...wired,
  ];
  await Promise.all([
    once(RED.events, 'flows:started'),
    RED.runtime.flows.setFlows({ flows: { flows }, deploymentType: 'full' }),
  ]);

  let waiting;
  RED.hooks.add('onSend', ([{ source }]) => {
    waiting.port = source.port + 1;
  });
  RED.hooks.add('onComplete', ({ node, error }) => {
    if (node.id !== waiting.id) return;
    if (error) waiting.reject(error);
    else waiting.resolve(waiting.port);
  });
  return (id, msg) =>
    new Promise((resolve, reject) => {
      waiting = { id, resolve, reject };
      RED.nodes.getNode(id).receive(msg);
    });
}

module.exports = { startFlow, stopFlow: () => RED.stop() };
