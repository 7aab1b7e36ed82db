// From a file to a chosen and fitted model, beside cross-validating the usual methods and fitting the best.
// Both sides have their libraries loaded.
const { TrainedModel } = require('../../dist/lib');
const { clamp } = require('../../dist/lib/statistics');
const { ownCases } = require('../cases');
const { compare, print, time } = require('../measure');
const { python } = require('../peers');
const { NODES, workload } = require('../workloads');

const USUAL_PEERS = {
  compensate: ['mean', 'ridge', 'lightgbm', 'paper network'],
  'optimize-params': ['mean', 'ridge', 'random forest', 'quadratic surface', 'mlp', 'gaussian process'],
};

/** The size at which the node would run a backbone. */
function backboneSize({ width, height }) {
  const side = Math.sqrt(width * height);
  const fitted = (length) => 32 * Math.round((length * clamp(side, 224, 512)) / side / 32);
  return { width: fitted(width), height: fitted(height) };
}

module.exports = async () => {
  for (const type of NODES.filter((each) => each !== 'apriori-filter')) {
    const simulated = await workload(type);
    const train = ({ filename, config }) => TrainedModel.train(type, { filename }, config);
    await train(simulated);
    for (const each of [{ ...simulated, name: `simulated, ${simulated.size}` }, ...ownCases(type)]) {
      let model;
      let ours = await time(async () => (model = await train(each)));
      const repeats = ours < 200 ? 9 : 1;
      if (repeats > 1) [ours] = await compare([() => train(each)], { rounds: repeats });
      const { filename, config, peers = USUAL_PEERS[type] ?? [] } = each;
      const size = type === 'inspect-image' ? backboneSize(model.report.size) : null;
      const { ms, tried } = python('choosing.choose', { node: type, filename, config, peers, size, repeats });
      print(`${type}, ${each.name}`, ours, `${tried.length} methods`, ms, 2);
    }
  }
};
