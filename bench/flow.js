// A real Node-RED inside the benchmark's process.
const { once } = require('node:events');
const { mkdirSync, symlinkSync } = require('node:fs');
const { createServer } = require('node:http');
const { dirname, join } = require('node:path');
const RED = require('node-red');
const { name: PACKAGE } = require('../package.json');
const { freshFolder } = require('../test/support/folders');

/** Gives a function that sends a message to a node, and waits for the port of its answer. Its `url` is the editor's. */
async function startFlow(nodes, peer) {
  const userDir = freshFolder();
  const link = join(userDir, 'node_modules', PACKAGE);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(join(__dirname, '..'), link, 'junction');
  const logging = { console: { level: 'fatal' } };
  const server = createServer((request, response) => RED.httpAdmin(request, response));
  RED.init(server, {
    userDir,
    flowFile: 'flows.json',
    disableEditor: true,
    credentialSecret: false,
    logging,
    // The checkout has many other node packages.
    externalModules: { palette: { denyList: ['*'], allowList: [PACKAGE] } },
    functionGlobalContext: { peer },
  });
  await Promise.all([
    once(RED.events, 'flows:started'),
    RED.start(),
    once(server.listen(0, '127.0.0.1').unref(), 'listening'),
  ]);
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

  // A node has two messages in hand only when the later one cancels the earlier.
  const waiting = new Map();
  RED.hooks.add('onSend', ([{ source }]) => {
    waiting.get(source.id).at(-1).port = source.port + 1;
  });
  RED.hooks.add('onComplete', ({ node, error }) => {
    const { resolve, reject, port } = waiting.get(node.id)?.pop() ?? {};
    if (error) reject?.(error);
    else resolve?.(port);
  });
  const send = (id, msg) =>
    new Promise((resolve, reject) => {
      waiting.getOrInsert(id, []).push({ resolve, reject, port: 0 });
      RED.nodes.getNode(id).receive(msg);
    });
  return Object.assign(send, { url: `http://127.0.0.1:${server.address().port}` });
}

module.exports = { startFlow, stopFlow: () => RED.stop() };
