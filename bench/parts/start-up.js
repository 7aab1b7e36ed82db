// From starting Node-RED to an answer from every node's stored model, against a flow with no such nodes.
const { startNodeRed } = require('../../demo/node-red');
const { TrainedModel } = require('../../dist/lib');
const { freshFolder } = require('../../test/support/folders');
const { startWorkshop } = require('../../test/support/workshop');
const { compare, print } = require('../measure');
const { NODES, workload } = require('../workloads');

const TARGET_MS = 2000;

module.exports = async () => {
  const jobs = await Array.fromAsync(NODES, (type) => workload(type));
  const nodes = Object.fromEntries(jobs.map(({ type, config }) => [type, { ...config, type }]));
  const userDir = freshFolder();
  const first = await startWorkshop(userDir, nodes);
  for (const { type, filename, config } of jobs) {
    const model = await TrainedModel.train(type, { filename }, config);
    await first.send(type, { command: 'import', bytes: model.save().toString('base64') });
  }
  await first.stop();

  const questions = jobs.map(({ type, records: [record] }) => ({
    to: type,
    command: 'predict',
    ...(Buffer.isBuffer(record) ? { bytes: record.toString('base64') } : { payload: record }),
  }));
  let running;
  const starts = {
    async bare() {
      const settings = { externalModules: { palette: { denyList: ['*'] } } };
      running = await startNodeRed({ userDir: freshFolder(), flows: [], settings });
    },
    async ours() {
      running = await startWorkshop(userDir, nodes);
      const failed = (await running.sendAll(questions)).find(({ code }) => code);
      if (failed) throw new Error(`${failed.to} failed with ${failed.code}`);
    },
  };
  const [bare, ours] = await compare(Object.values(starts), { rounds: 5, after: () => running.stop() });
  print('Node-RED alone', bare);
  print(
    `added until ${jobs.length} stored models have answered (${ours - bare < TARGET_MS ? 'meets' : 'MISSES'} 2 s)`,
    ours - bare,
  );
};
