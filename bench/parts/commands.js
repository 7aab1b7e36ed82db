// Every command of every node: by message, by the editor's routes and through the library.
const assert = require('node:assert/strict');
const { readFileSync, statSync } = require('node:fs');
const { setTimeout } = require('node:timers/promises');
const { TrainedModel } = require('../../dist/lib');
const { filesByClass } = require('../../dist/lib/class-folders');
const { startFlow, stopFlow } = require('../flow');
const { callsIn, compare, inTurn, shown, time } = require('../measure');
const { NODES, workload } = require('../workloads');

/** A slow command is timed once, and a quick one until it is warm. */
class Timings {
  times = new Map();

  async once(name, work) {
    this.times.set(name, await time(work));
  }

  async often(name, work) {
    await this.once(name, work);
    if (this.times.get(name) > 1000) return;
    const rounds = Math.ceil((await callsIn(300, work)) / 2);
    this.times.set(name, (await compare([work], { rounds }))[0]);
  }

  print(title) {
    console.log(`  ${title.padEnd(9)}${Array.from(this.times, ([name, ms]) => `${name} ${shown(ms)}`).join(', ')}`);
  }
}

async function byMessage(send, node, { filename, records, labelled }, trained) {
  const timings = new Timings();
  const ask = (command, msg) => () => send(node.id, { command, ...msg });
  const exported = { command: 'export' };
  if (trained) await timings.once('import', ask('import', { payload: trained }));
  else await timings.once('train', ask('train', { filename }));
  const next = inTurn(records);
  await timings.often('predict', () => send(node.id, { command: 'predict', payload: next() }));
  await timings.once('evaluate', ask('evaluate', { filename }));
  await timings.once('export', () => send(node.id, exported));
  const listed = await ask('?')().catch(({ message }) => /one of (.*);/.exec(message)[1].split(', '));
  const given = {
    import: { payload: exported.payload },
    activate: { payload: 1 },
    filter: { filename },
    rank: { filename },
    confirm: { payload: Object.fromEntries(node.targets?.map((name) => [name, 0]) ?? []) },
    learn: labelled,
  };
  for (const command of listed.filter((each) => each !== 'train' && !timings.times.has(each))) {
    // Nothing waits for approval, so this times the refusal.
    const refused = (error) => assert.equal(`${command} ${error.code}`, 'approve refused');
    await timings.often(command, () => ask(command, given[command])().catch(refused));
  }
  timings.print('message');
  return exported.payload;
}

async function byRoute(url, node, { filename, records }, trained, trains) {
  const timings = new Timings();
  async function call(path, method, type, body) {
    const response = await fetch(`${url}/machining/${node.type}/${path}`, {
      method,
      headers: { 'content-type': type },
      body,
    });
    const answer = await (path === 'download' ? response.arrayBuffer() : response.json());
    assert.equal(answer?.failure, undefined);
    return answer;
  }
  const post = (route, more) => call(route, 'POST', 'application/json', JSON.stringify({ node, ...more }));
  const upload = (area, name, bytes) => {
    const query = new URLSearchParams({ id: node.id, settings: node.settings, area, name });
    return call(`upload?${query}`, 'PUT', 'application/octet-stream', bytes);
  };
  const files = statSync(filename).isDirectory() ? filesByClass(filename) : [{ filename, name: 'table.csv' }];
  await timings.once('upload', async () => {
    for (const file of files) await upload('data', file.name, readFileSync(file.filename));
  });
  await timings.often('preview', () => post('preview', { rows: 20 }));
  await timings.once('import', () => upload('passing', 'model', trained).then(() => post('import')));
  if (trains) {
    await timings.once('train', async () => {
      await post('train');
      while ((await post('training')).done !== undefined) await setTimeout(20);
    });
    await post('activate', { version: 1 });
    await timings.once('delete', () => post('delete', { version: 2 }));
  }
  const [record] = records;
  await timings.often('try', async () => {
    if (Buffer.isBuffer(record)) await upload('passing', 'part.jpg', record);
    await post('try', { version: 1, record: Buffer.isBuffer(record) ? undefined : record });
  });
  for (const route of ['versions', 'report', 'training', 'activate', 'download', 'cancel'])
    await timings.often(route, () => post(route, { version: 1 }));
  await timings.once('clear', () => post('clear'));
  timings.print('editor');
}

async function byLibrary(config, { type, filename, records }, trained, trains) {
  const timings = new Timings();
  let model;
  if (trains) await timings.once('train', () => TrainedModel.train(type, { filename }, config));
  await timings.once('load', async () => (model = await TrainedModel.load(trained, config)));
  const next = inTurn(records);
  await timings.often('predict', () => model.predict(next()));
  await timings.once('evaluate', () => model.evaluate({ filename }));
  await timings.often('save', () => model.save());
  const questions = { 'optimize-params': { recommend: {}, suggest: {} }, 'green-score': { rank: { filename } } };
  for (const [command, payload] of Object.entries(questions[type] ?? {}))
    await timings.often(command, () => model.ask(command, payload));
  await model.dispose();
  timings.print('library');
}

module.exports = async () => {
  const jobs = [];
  for (const type of NODES) {
    for (const isLarge of [false, true]) {
      const job = await workload(type, isLarge);
      const nodeFor = (use, settings) => ({ ...job.config, type, settings, id: `${use}-${settings}-${jobs.length}` });
      const engines = { 'onnxruntime-node': '', 'onnxruntime-web': 'portable' };
      const nodes = Object.entries(engines).map(([engine, settings]) => ({
        engine,
        live: nodeFor('live', settings),
        form: nodeFor('form', settings),
      }));
      jobs.push({ ...job, isLarge, nodes });
    }
  }
  const send = await startFlow(jobs.flatMap(({ nodes }) => nodes.map(({ live }) => live)));
  for (const job of jobs) {
    let trained;
    for (const { engine, live, form } of job.nodes) {
      console.log(`${job.type}, ${job.size}, ${engine}`);
      // Training is the same work through every interface, so WebAssembly, which is slow at it, does it once.
      const isNative = !trained;
      trained = await byMessage(send, live, job, isNative || !job.isLarge ? undefined : trained);
      await byRoute(send.url, form, job, trained, isNative);
      await byLibrary({ ...job.config, engine }, job, trained, isNative);
    }
  }
  await stopFlow();
};
