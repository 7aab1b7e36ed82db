// A real Node-RED whose nodes take batches of messages over HTTP, and say what became of each.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { startNodeRed } = require('../../demo/node-red');
const { eventually } = require('./assertions');

/** `npm run stress` sets this. Without it, each scenario runs a small part. */
const isFull = Boolean(process.env.STRESS);

const DEAL = `
const { messages, batch } = msg.payload;
flow.set('batch' + batch, { res: msg.res, outcomes: [], left: messages.length });
flow.set('dealt', (flow.get('dealt') ?? 0) + 1);
messages.forEach(({ to, bytes, ...own }, place) => {
  if (bytes) own.payload = Buffer.from(bytes, 'base64');
  node.send(NAMES.map((name) => (name === to ? { ...own, to, batch, place } : null)), false);
});`;
const GATHER = `
const batch = flow.get('batch' + msg.batch);
if (!batch) return void flow.set('strays', (flow.get('strays') ?? 0) + 1);
const { to, place, error, payload, details } = msg;
batch.outcomes.push({ to, place, code: error && (error.code ?? 'uncoded'), ...(msg.wanted && { error, payload, details }) });
if (--batch.left > 0) return;
flow.set('batch' + msg.batch, undefined);
return { res: batch.res, payload: { outcomes: batch.outcomes, strays: flow.get('strays') ?? 0 } };`;

function flowsOf(nodes, settings, name) {
  const names = Object.keys(nodes);
  const onTab = [
    { id: 'in', type: 'http in', url: '/batch', method: 'post', wires: [['deal']] },
    {
      id: 'deal',
      type: 'function',
      func: DEAL.replace('NAMES', JSON.stringify(names)),
      outputs: names.length,
      wires: names.map((id) => [id]),
    },
    ...names.map((id) => ({
      id,
      name,
      settings: 'settings',
      ...nodes[id],
      wires: [['gather'], ['gather'], ['gather']],
    })),
    // With a list of nodes, it would be restarted with them, and miss their last errors.
    { id: 'errors', type: 'catch', scope: null, wires: [['gather']] },
    { id: 'gather', type: 'function', func: GATHER, outputs: 1, wires: [['out']] },
    { id: 'asked', type: 'http in', url: '/dealt', method: 'post', wires: [['count']] },
    {
      id: 'count',
      type: 'function',
      func: "return { res: msg.res, payload: [flow.get('dealt')] };",
      outputs: 1,
      wires: [['out']],
    },
    { id: 'out', type: 'http response', wires: [] },
  ];
  return [
    { id: 'tab', type: 'tab', label: 'Workshop' },
    { id: 'settings', type: 'machining-settings', ...settings },
    ...onTab.map((node) => ({ ...node, z: 'tab', x: 1, y: 1 })),
  ];
}

const column = (...args) => spawnSync('ps', args, { encoding: 'utf8' }).stdout.split('\n').filter(Boolean);
const isAlive = (pid) => column('-o', 'stat=', '-p', String(pid)).some((state) => !state.startsWith('Z'));

async function startWorkshop(userDir, nodes, settings = {}, runtime) {
  let restarts = 0;
  const onOutput = (text) => (restarts += text.includes('Started modified nodes'));
  const nodeRed = await startNodeRed({
    onOutput,
    userDir,
    runtime,
    flows: flowsOf(nodes, settings),
    settings: { apiMaxLength: '200mb' },
  });
  const post = (path, body, headers) =>
    fetch(nodeRed.url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
  let [batches, deploys] = [0, 0];
  const workers = () =>
    column('-o', 'pid=,args=', '--ppid', String(nodeRed.pid)).map((line) => ({
      pid: parseInt(line),
      isLive: line.includes('live-worker'),
    }));

  /** Asserts that each message had exactly one outcome, and that each node's answers kept their order. */
  async function sendAll(messages) {
    const { outcomes, strays } = await (await post('/batch', { messages, batch: batches++ })).json();
    assert.deepEqual([new Set(outcomes.map(({ place }) => place)).size, strays], [messages.length, 0]);
    for (const answers of Map.groupBy(
      outcomes.filter(({ code }) => !code),
      ({ to }) => to,
    ).values()) {
      assert.ok(
        answers.every(({ place }, i) => i === 0 || place > answers[i - 1].place),
        `${answers[0].to} answered out of order`,
      );
    }
    return outcomes;
  }

  return {
    ...nodeRed,
    workers,
    sendAll,
    send: async (to, msg) => (await sendAll([{ to, wanted: true, ...msg }]))[0],
    /** Node-RED itself drops a message for a node that it is restarting, so every batch must have been dealt out. */
    async redeploy() {
      await eventually(async () => (await (await post('/dealt', {})).json())[0] === batches, 'the batches');
      await post('/flows', flowsOf(nodes, settings, `deploy ${++deploys}`), { 'node-red-deployment-type': 'nodes' });
      await eventually(() => restarts === deploys, 'the nodes to start');
    },
    /** Of Node-RED and its answering workers. */
    megabytes() {
      const pids = [nodeRed.pid, ...workers().flatMap(({ pid, isLive }) => (isLive ? pid : []))];
      return Math.round(
        column('-o', 'rss=', '-p', pids.join()).reduce((total, kilobytes) => total + kilobytes / 1024, 0),
      );
    },
  };
}

module.exports = { isAlive, isFull, startWorkshop };
