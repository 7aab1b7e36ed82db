const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { photographGoodParts, serveCamera } = require('./camera');
const flows = require('./flows.json');
const { Lathe, simulatedLog, toCsv } = require('./lathe');
const { serveLathe } = require('./lathe-plc');
const { startNodeRed } = require('./node-red');
const { recordings } = require('./spindle');
const { serveVibration } = require('./vibration');

const WARM_MINUTES = 45;

/** Starts the simulated lathe, already warming, its camera and vibration sensor, and the Node-RED that runs them. */
async function startCell({ userDir, minuteMs, port, onOutput }) {
  const log = join(userDir, 'simulated-lathe-log.csv');
  writeFileSync(log, toCsv(simulatedLog({ shifts: 8, seed: 1 })));
  const pictures = join(userDir, 'simulated-pictures');
  await photographGoodParts(pictures, 60);
  const signals = join(userDir, 'simulated-recordings.csv');
  writeFileSync(signals, toCsv(recordings({ normal: 8, bearing: 8, unbalance: 8 }, { length: 4096 })));
  const lathe = new Lathe(2);
  for (let minute = 0; minute < WARM_MINUTES; minute++) lathe.runOneMinute();
  const plc = await serveLathe(lathe, minuteMs);
  const camera = await serveCamera(lathe, () => plc.get('dirtyLens'));
  const vibration = await serveVibration(lathe);
  const blanks = new Map([
    ['<lathe port>', plc.port],
    ['<lathe log>', log],
    ['<camera url>', camera.url],
    ['<good pictures>', pictures],
    ['<recordings>', signals],
    ['<broker port>', vibration.port],
    ['<poll seconds>', (2 * minuteMs) / 1000],
  ]);
  const filled = JSON.parse(JSON.stringify(flows), (_, value) => blanks.get(value)?.toString() ?? value);
  const nodeRed = await startNodeRed({ userDir, flows: filled, port, onOutput });
  return {
    lathe,
    plc,
    camera,
    vibration,
    nodeRed,
    stop: () => nodeRed.stop().finally(plc.stop).finally(camera.stop).finally(vibration.stop),
  };
}

module.exports = { startCell };
