// Runs an example flow in a real Node-RED, and a real MQTT broker beside it.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { freePort, startNodeRed } = require('../../demo/node-red');
const { eventually } = require('./assertions');
const { freshFolder } = require('./folders');

/**
 * `env` replaces variables of the flow's tab, and `change` settings of the nodes that it names, as an integrator would.
 * What each debug node shows is gathered in `shown`, under its name. So is a property of what the nodes in `watch` send.
 */
async function runExample(path, { env = {}, change = {}, watch = {}, userDir = freshFolder() } = {}) {
  const withEnv = (variable) => (variable.name in env ? { ...variable, value: String(env[variable.name]) } : variable);
  const flows = require(`../../examples/${path}`).map((node) => ({
    ...node,
    ...(node.type === 'tab' && { env: node.env?.map(withEnv) }),
    ...change[node.name],
  }));
  for (const [name, complete] of Object.entries(watch)) {
    const node = flows.find((each) => each.name === name);
    const id = `${node.id}-watched`;
    node.wires = node.wires.map((targets) => [...targets, id]);
    flows.push({ id, type: 'debug', z: node.z, x: 1, y: 1, name, complete, active: true, tosidebar: true, wires: [] });
  }
  const nodeRed = await startNodeRed({ userDir, flows });
  const shown = Object.fromEntries(flows.flatMap(({ type, name }) => (type === 'debug' ? [[name, []]] : [])));
  const comms = new WebSocket(`${nodeRed.url.replace('http', 'ws')}/comms`);
  comms.onmessage = (event) => {
    for (const { topic, data } of JSON.parse(event.data)) {
      if (topic === 'debug') shown[data.name]?.push(data.format.startsWith('string') ? data.msg : parsed(data.msg));
    }
  };
  await once(comms, 'open');
  return {
    ...nodeRed,
    userDir,
    shown,
    click: (name) =>
      fetch(`${nodeRed.url}/inject/${flows.find((node) => node.type === 'inject' && node.name === name).id}`, {
        method: 'POST',
      }),
    /** Waits for a debug node to show something that passes the test, and takes all up to that off its list. */
    async next(name, test = () => true) {
      await eventually(() => shown[name].some(test), `'${name}' to show ${test}`);
      return shown[name].splice(0, shown[name].findIndex(test) + 1).at(-1);
    },
    stop: (signal) => (comms.close(), nodeRed.stop(signal)),
  };
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Mosquitto on loopback. It can be stopped and started again, and then has kept its retained messages. */
async function startBroker() {
  const [port, folder] = [await freePort(0), freshFolder()];
  const config = join(folder, 'mosquitto.conf');
  const user = process.getuid?.() === 0 ? ['user root'] : [];
  const lines = [
    `listener ${port} 127.0.0.1`,
    'allow_anonymous true',
    'persistence true',
    `persistence_location ${folder}/`,
    ...user,
  ];
  writeFileSync(config, `${lines.join('\n')}\n`);
  let child;
  const broker = {
    port,
    url: `mqtt://127.0.0.1:${port}`,
    async start() {
      child = spawn('mosquitto', ['-c', config], {
        env: { PATH: `${process.env.PATH}:/usr/sbin` },
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      let log = '';
      child.stderr.on('data', (text) => (log += text));
      await once(child, 'spawn');
      await eventually(() => log.includes(' running'), 'Mosquitto');
    },
    stop: () => child.kill() && once(child, 'exit'),
  };
  await broker.start();
  return broker;
}

module.exports = { runExample, startBroker };
