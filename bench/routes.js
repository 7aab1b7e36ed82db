// plan-process at the paper's size beside its network in tfjs-node and PyTorch, and alone at 50,000 routes.
const { execFileSync } = require('node:child_process');
const { TrainedModel } = require('../dist/lib');
const { engineSource } = require('../dist/lib/engine/select-engine');
const { decodeModel } = require('../dist/lib/store/model-file');
const { PARTS_PER_BATCH, placesTaken, trainNetworks } = require('../dist/lib/tasks/plan-process/network-training');
const { plainText } = require('../dist/lib/tasks/plan-process/operations');
const { parts } = require('../test/support/routes');
const { compare, print, time } = require('./measure');
const { python, tfjsNode, THREADS } = require('./peers');
const tfjsPlanner = require('./tfjs-planner');

const STEPS = 300;
const inputs = ['type', 'material', 'code', 'requirements'];

/** The same parts and sizes, as lists of numbers. */
function jobOf({ layout, parts: past }, planned) {
  const codesOf = (cell, alphabet) => [0, ...Array.from(plainText(cell), (each) => alphabet.indexOf(each) + 1), 0];
  return {
    texts: layout.texts.map(({ at, alphabet }) => past.map(({ cells }) => codesOf(cells[at], alphabet))),
    alphabets: layout.texts.map(({ alphabet }) => alphabet.length + 1),
    filters: layout.texts.map(({ filters }) => filters),
    known: past.map(({ route }) => Array.from(route, (step) => step.charCodeAt(0))),
    classes: layout.classes,
    steps: STEPS,
    parts: PARTS_PER_BATCH,
    places: placesTaken(past),
    planned,
  };
}

async function besidePeers() {
  const rows = parts(2360, { seed: 3, slips: 0.2 });
  const model = await TrainedModel.train('plan-process', rows, { inputs, method: 'paper', epochs: 3 });
  const { state } = decodeModel(model.save());
  const part = parts(50, { seed: 4 }).find(({ route }) => route.split('>').length === 27);
  const job = jobOf(state, (await model.predict(part)).value.route.length + 1);
  const peer = tfjsPlanner(tfjsNode(), job);
  const training = {
    layout: state.layout,
    engine: engineSource('auto', THREADS)(),
    steps: STEPS,
    seed: 1,
    onStep() {},
  };
  const trained = await compare([() => trainNetworks(training, [state.parts]), peer.train], { rounds: 3 });
  const planned = await compare([() => model.predict(part), peer.plan], { rounds: 5, repeats: 40 });
  const torch = python({ job: 'routes', ...job, threads: THREADS });
  print(`train the route network, ${STEPS} steps`, trained[0], 'tfjs-node', trained[1], 2);
  print(`train the route network, ${STEPS} steps`, trained[0], 'PyTorch', torch.train, 1);
  print('plan a route, paper', planned[0], 'tfjs-node', planned[1], 2);
  print('plan a route, paper', planned[0], 'PyTorch', torch.plan, 2);
}

async function alone(count) {
  const rows = parts(count, { seed: 3, slips: 0.2 });
  let model;
  const trained = await time(async () => (model = await TrainedModel.train('plan-process', rows)));
  const fresh = parts(300, { seed: 4 });
  const [planned] = await compare([() => model.predict(fresh.pop())], { rounds: fresh.length });
  print(`train on ${count} routes, auto, in ${process.resourceUsage().maxRSS >> 10} MB`, trained);
  print(`plan a route among ${count}, auto`, planned);
}

module.exports = async () => {
  await besidePeers();
  for (const count of [50, 2360, 50_000])
    execFileSync(process.execPath, ['-e', `require('./routes').alone(${count})`], { cwd: __dirname, stdio: 'inherit' });
};
Object.assign(module.exports, { alone, besidePeers });
