// npm start: the simulated cell, with the size error printed as it falls.
const { mkdtempSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { startCell } = require('./cell');

const TRAIN_AFTER_SECONDS = 12;

function showErrors({ sizeError, drift }, plc) {
  const lamp = plc.get('alarmLamp') ? 'REJECT ALARM ' : '';
  const [now, without] = [sizeError, drift].map((error) => error.toFixed(1).padStart(5));
  console.log(`size error ${now} µm   without compensation ${without} µm   ${lamp}${'#'.repeat(Math.abs(sizeError))}`);
}

async function main() {
  const userDir = mkdtempSync(join(tmpdir(), 'machining-demo-'));
  const onOutput = (text) => /\[error\]/.test(text) && process.stderr.write(text);
  const port = Number(process.env.PORT ?? 1880);
  const { lathe, plc, camera, nodeRed, stop } = await startCell({
    userDir,
    minuteMs: 250,
    trainAfterSeconds: TRAIN_AFTER_SECONDS,
    port,
    onOutput,
  });
  console.log(`
Node-RED         ${nodeRed.url}
Simulated lathe  Modbus TCP on 127.0.0.1:${plc.port}
Simulated camera ${camera.url}
This run's files ${userDir}

The lathe is warming. In ${TRAIN_AFTER_SECONDS} s the flow filters its log, trains, and starts to write offsets.
Then click "wear the bearing" on the tab "Camera check". Ctrl-C stops it all.
`);
  const timer = setInterval(() => showErrors(lathe, plc), 2000);
  // Ctrl-C reaches Node-RED by itself; a signal sent to this process alone does not.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => nodeRed.stop(signal));
  await nodeRed.exited;
  clearInterval(timer);
  await stop();
}

main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
