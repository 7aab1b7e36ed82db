const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { globSync, readdirSync, rmSync, writeFileSync } = require('node:fs');
const { getPriority } = require('node:os');
const { join } = require('node:path');
const { callJob, jobPool, livePools } = require('../dist/lib/service/workers');
const { eventually, needsTfjsNode, reasonCodes } = require('./support/assertions');
const { linearRows } = require('./support/data');
const { deploy, undeploy } = require('./support/flow');
const { freshFolder } = require('./support/folders');
const { trainedBytes } = require('./support/machine');

const LATHE = { type: 'compensate', inputs: ['temp', 'load'], targets: ['size'], maxStep: 2 };
const ENDLESS = { ...LATHE, method: 'paper', epochs: 100_000 };
const record = { temp: 30, load: 5 };

/** The processes that this test's nodes have started. */
function processesOf(leased) {
  const children = leased.acquire().workers.map(({ worker }) => worker);
  leased.release();
  return children.filter(Boolean);
}

const isTraining = ({ node }) => node.status.lastCall?.args[0].fill === 'blue';

describe('workers', () => {
  let bytes;
  before(async () => (bytes = await trainedBytes(linearRows(), LATHE)));
  after(undeploy);

  async function deployed(config) {
    const flow = await deploy({ lathe: config });
    await flow.lathe({ command: 'import', payload: bytes });
    return flow;
  }

  it('answer in order, with errors in their place', async () => {
    const { lathe } = await deployed(LATHE);
    const order = [];
    const note = (i) => () => order.push(i);
    const payloads = Array.from({ length: 300 }, (_, i) =>
      i % 10 ? { temp: 30 + i / 100, load: i % 7 } : { temp: 'hot' },
    );
    await Promise.all(payloads.map((payload, i) => lathe({ payload }).then(note(i), note(i))));
    assert.deepEqual(order, [...payloads.keys()]);
  });

  it('refuse a flood, and a payload that is not data, and carry on', async () => {
    const { lathe } = await deployed(LATHE);
    const circular = { ...record };
    circular.self = circular;
    await assert.rejects(lathe({ payload: circular }), { code: 'bad-record' });
    await assert.rejects(lathe({ command: 'train', payload: [{ ...record, size() {} }] }), { code: 'bad-table' });
    const outcomes = await Promise.allSettled(
      Array.from({ length: 10_005 }, () => lathe({ command: 'predict', reset: true })),
    );
    assert.deepEqual(
      outcomes.flatMap(({ reason }) => reason?.code ?? []),
      ['busy', 'busy', 'busy', 'busy', 'busy'],
    );
    assert.equal((await lathe({ payload: record })).port, 1);
  });

  it('keep answering with the old model during a training, at low priority, which can be cancelled', async () => {
    const { lathe } = await deployed(ENDLESS);
    const trainings = [1, 2].map(() =>
      assert.rejects(lathe({ command: 'train', payload: linearRows() }), { code: 'cancelled' }),
    );
    await eventually(() => isTraining(lathe), 'progress');
    assert.equal((await lathe({ payload: record })).details.version, 1);
    const busy = processesOf(jobPool);
    const threads = busy.flatMap(({ pid }) => [pid, ...globSync('*', { cwd: `/proc/${pid}/task` })]);
    assert.ok(threads.length > 0 && threads.every((id) => getPriority(Number(id)) > 0));
    assert.equal((await lathe({ command: 'cancel' })).payload.cancelled, 2);
    await Promise.all(trainings);
    await eventually(
      () => busy.every((child) => child.exitCode !== null || child.signalCode !== null),
      'the job processes to end',
    );
    assert.equal((await lathe({ command: 'versions' })).payload.length, 1);
  });

  it('fail a training whose process dies, or whose node is redeployed', async () => {
    const { lathe } = await deployed(ENDLESS);
    const killed = assert.rejects(lathe({ command: 'train', payload: linearRows() }), {
      code: 'worker',
      message: /SIGKILL/,
    });
    await eventually(() => isTraining(lathe), 'progress');
    for (const child of processesOf(jobPool)) child.kill('SIGKILL');
    await killed;
    assert.equal((await lathe({ payload: record })).port, 1);
    const stopped = assert.rejects(lathe({ command: 'train', payload: linearRows() }), {
      code: 'cancelled',
      message: /redeployed/,
    });
    await undeploy();
    await stopped;
  });

  it('replace an answering process that dies, and step on from the last offset', async () => {
    const { lathe } = await deployed(LATHE);
    assert.deepEqual((await lathe({ payload: record })).payload, { size: 2 });
    const [child] = processesOf(livePools.records);
    child.kill('SIGSTOP');
    const held = assert.rejects(lathe({ payload: record }), { code: 'worker' });
    const queued = lathe({ payload: record });
    setTimeout(() => child.kill('SIGKILL'), 50);
    await held;
    assert.deepEqual((await queued).payload, { size: 4 });
  });

  it('replace a process that hangs, whether it answers or trains', async () => {
    const { lathe, folder } = await deploy({ lathe: { ...LATHE, takeOver: true } });
    await lathe({ command: 'import', payload: bytes });
    await lathe({ command: 'train', payload: linearRows({ seed: 2 }) });
    // Reading a pipe that nobody writes to never ends, as with a network drive that has gone.
    const pipe = join(folder, 'models/compensate/lathe/v1/model');
    rmSync(pipe);
    execFileSync('mkfifo', [pipe]);
    const impatient = (await deploy({ lathe: LATHE }, { folder, timeoutSeconds: 5 })).lathe;
    const [hung] = processesOf(livePools.records);
    await assert.rejects(impatient({ command: 'activate', payload: 1 }), { code: 'worker', message: /in time/ });
    assert.equal((await impatient({ payload: record })).details.version, 2);
    await eventually(() => hung.exitCode !== null || hung.signalCode, 'the hung process to end');

    const spec = { id: 'job', task: 'compensate', model: 'job', folder, config: LATHE, engine: 'auto', threads: 1 };
    const job = { command: 'train', data: { source: { filename: pipe } } };
    const training = callJob([spec, job], new AbortController().signal, 1000, () => {});
    const stuck = jobPool
      .acquire()
      .workers.filter((each) => each.busy())
      .map(({ worker }) => worker);
    jobPool.release();
    await assert.rejects(training, { code: 'worker', message: /no progress/ });
    await eventually(() => stuck.length > 0 && stuck.every((child) => child.signalCode), 'the stuck job to end');
  });

  it('flag a read-back that never comes, with no further message', async () => {
    const { lathe } = await deployed({ ...LATHE, readBack: true, confirmTimeoutSeconds: 0.05 });
    const sent = [];
    lathe.node.send = (ports) => sent.push(ports);
    await lathe({ command: 'confirm', payload: { size: 0 } });
    await lathe({ payload: record });
    const flagged = await eventually(() => sent.find((ports) => ports[1])?.[1], 'output 2');
    assert.deepEqual([reasonCodes(flagged), flagged.payload], [['unconfirmed'], { size: 2 }]);
  });

  it('give every message the error of a bad setting', async () => {
    const { lathe } = await deploy({ lathe: { ...LATHE, gain: 3 } });
    await assert.rejects(lathe({ payload: record }), { code: 'bad-setting', message: /gain/ });
  });

  it('replace a damaged version, and keep any model name inside the folder', async () => {
    const config = { ...LATHE, model: '../../车床 1', takeOver: true };
    const { folder } = await deployed(config);
    assert.deepEqual(readdirSync(join(folder, 'models/compensate')), ['%2e%2e%2f%2e%2e%2f车床%201']);
    await undeploy();
    writeFileSync(join(folder, 'models/compensate/%2e%2e%2f%2e%2e%2f车床%201/v1/model'), bytes.subarray(0, 200));
    const { lathe } = await deploy({ lathe: config }, { folder });
    await assert.rejects(lathe({ payload: record }), { code: 'bad-model' });
    await lathe({ command: 'train', payload: linearRows() });
    assert.equal((await lathe({ payload: record })).details.version, 2);
  });

  for (const engine of ['onnxruntime-node', 'onnxruntime-web', 'tfjs-node']) {
    it(`train twice on ${engine}, and answer for two models at once`, async function () {
      if (engine === 'tfjs-node') needsTfjsNode.call(this);
      const paper = { ...LATHE, method: 'paper', epochs: 10 };
      const { a, b } = await deploy({ a: paper, b: paper }, { engine });
      for (const node of [a, b])
        assert.equal((await node({ command: 'train', payload: linearRows() })).payload.engine, engine);
      for (const { details } of await Promise.all([a, b].map((node) => node({ payload: record })))) {
        assert.ok(Math.abs(details.predicted.size - 20) < 2, `it predicted ${details.predicted.size}`);
      }
      assert.equal((await a({ command: 'info' })).payload.engine, engine);
    });
  }

  const inNewProcess = (script) =>
    execFileSync(process.execPath, ['-e', script], { cwd: join(__dirname, '..'), encoding: 'utf8' }).trim();

  it('fall back to WebAssembly where no native engine loads, and say so', () => {
    const output = inNewProcess(`
      process.dlopen = () => { throw new Error('no such binary'); };
      const rows = require('./test/support/data').linearRows();
      const train = (engine) => require('.').TrainedModel.train('compensate', rows, { targets: ['size'], engine });
      train('auto').then(({ report }) => console.log(report.engine, report.learnable))
        .then(() => train('onnxruntime-node')).catch((error) => console.log(error.code));`);
    assert.equal(output, 'onnxruntime-web true\nengine');
  });

  it("keep parsers, learners and engines out of Node-RED's process", () => {
    const output = inNewProcess(`
      const { deploy, undeploy } = require('./test/support/flow');
      deploy({ lathe: ${JSON.stringify(LATHE)} }, { folder: ${JSON.stringify(freshFolder())} }).then(async ({ lathe }) => {
        await lathe({ command: 'train', payload: require('./test/support/data').linearRows() });
        const { port } = await lathe({ payload: ${JSON.stringify(record)} });
        const heavy = /tensorflow|onnx|papaparse|ml-matrix|lib.learners|lib.tasks.compensate/;
        console.log(port, Object.keys(require.cache).filter((path) => heavy.test(path)));
        await undeploy();
      });`);
    assert.equal(output, '1 []');
  });
});
