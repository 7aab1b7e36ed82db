// What the nodes add to Node-RED's own process: one that has trained and answered, against one with an empty flow.
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout } = require('node:timers/promises');
const { toCsv } = require('../../demo/lathe');
const { startNodeRed } = require('../../demo/node-red');
const { median } = require('../../dist/lib/statistics');
const { freshFolder } = require('../../test/support/folders');
const { adjustmentRows, INPUTS, TARGETS } = require('../data');
const { peakMegabytes } = require('../measure');

const TARGET_MB = 40;

const inject = (id, props, to, more) => ({ id, type: 'inject', props, wires: [to], ...more });

function busyFlow(filename) {
  const columns = { inputs: INPUTS, targets: TARGETS };
  const record = JSON.stringify(adjustmentRows(1)[0]);
  return [
    inject('log', [{ p: 'filename', v: filename, vt: 'str' }], ['filter'], { once: true }),
    { id: 'filter', type: 'apriori-filter', command: 'filter', ...columns, wires: [['trainer']] },
    {
      id: 'trainer',
      type: 'compensate',
      command: 'train',
      model: 'm',
      method: 'paper',
      epochs: 5,
      ...columns,
      wires: [[], [], ['record']],
    },
    inject('record', [{ p: 'payload', v: record, vt: 'json' }], ['live']),
    { id: 'live', type: 'compensate', model: 'm', ...columns, wires: [['answered']] },
    { id: 'answered', type: 'debug', console: true, tosidebar: false, wires: [] },
  ].map((node) => ({ ...node, z: 'tab', x: 0, y: 0 }));
}

async function megabytes(makeFlow) {
  const userDir = freshFolder();
  const filename = join(userDir, 'log.csv');
  writeFileSync(filename, toCsv(adjustmentRows(2000)));
  const nodes = makeFlow(filename);
  let answered = nodes.length === 0;
  const onOutput = (text) => (answered ||= text.includes('[debug:answered]'));
  const nodeRed = await startNodeRed({ userDir, flows: [{ id: 'tab', type: 'tab' }, ...nodes], onOutput });
  for (let waited = 0; !answered || waited < 5; waited++) {
    if (waited > 120) throw new Error('The flow never answered');
    await setTimeout(1000);
  }
  const peak = peakMegabytes(nodeRed.pid);
  await nodeRed.stop();
  return peak;
}

module.exports = async () => {
  const added = [];
  for (let round = 0; round < 3; round++) added.push((await megabytes(busyFlow)) - (await megabytes(() => [])));
  const verdict = median(added) < TARGET_MB ? 'meets' : 'MISSES';
  console.log(
    `${"peak memory added to Node-RED's own process".padEnd(58)}${median(added).toFixed(1).padStart(7)} MB   ${verdict} ${TARGET_MB} MB`,
  );
};
