// How a training's time and peak memory grow with its data. Each runs in a new process, as a node's does.
const { execFileSync } = require('node:child_process');
const { print } = require('../measure');
const { log, NODES, pictures, routes, signals, workload } = require('../workloads');

const TRAINING = `require('../../dist/lib').TrainedModel.train(...JSON.parse(process.argv[1])).then((model) => {
  model.save();
  console.log(JSON.stringify([performance.now(), require('../measure').peakMegabytes()]));
});`;
const BEYOND_LARGE = {
  'apriori-filter': [() => log(500_000)],
  'inspect-image': [() => pictures(165, 4000), () => pictures(1665, 640)],
  'diagnose-fault': [() => signals(4, 1024, 240)],
  'plan-process': [() => routes(50_000)],
};

module.exports = async () => {
  for (const type of NODES) {
    for (const make of [() => workload(type), () => workload(type, true), ...(BEYOND_LARGE[type] ?? [])]) {
      const { size, filename, config } = await make();
      const args = ['-e', TRAINING, JSON.stringify([type, { filename }, config])];
      const [ms, megabytes] = JSON.parse(execFileSync(process.execPath, args, { cwd: __dirname }));
      print(`${type}, ${size}, in ${Math.round(megabytes)} MB`, ms);
    }
  }
};
