// Deploys the nodes in node-red-node-test-helper, with their real worker processes.
const helper = require('node-red-node-test-helper');
const { 'node-red': nodeRed } = require('../../package.json');
const { freshFolder } = require('./folders');

const NODES = Object.values(nodeRed.nodes).map((path) => require(`../../${path}`));

helper.init(require.resolve('node-red'));

/** Calls the node's input handler as Node-RED does, and resolves at `done` with what was sent, or rejects. */
function sendTo(node, msg) {
  return new Promise((resolve, reject) => {
    const sent = [];
    const send = (ports) => {
      [ports].flat().forEach((out, i) => out && sent.push({ ...out, port: i + 1 }));
      node.send(ports);
    };
    node._inputCallback(msg, send, (error) => (error ? reject(Object.assign(error, { sent })) : resolve(sent)));
  });
}

/** `nodes` maps ids to settings. Each id comes back as a function that sends one message and gives the first answer. */
async function deploy(nodes, { folder = freshFolder(), ...settings } = {}) {
  await helper.unload();
  const flow = Object.entries(nodes).map(([id, config]) => ({ id, settings: 'settings', wires: [], ...config }));
  await helper.load(NODES, [{ id: 'settings', type: 'machining-settings', folder, threads: 1, ...settings }, ...flow]);
  const senders = flow.map(({ id }) => {
    const all = (msg) => sendTo(helper.getNode(id), msg);
    return [id, Object.assign(async (msg) => (await all(msg))[0], { all, node: helper.getNode(id) })];
  });
  return { ...Object.fromEntries(senders), folder };
}

const undeploy = () => helper.unload();

module.exports = { deploy, undeploy };
