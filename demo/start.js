// npm start: the simulated cell, until Ctrl-C.
const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { startCell } = require('./cell');

async function main() {
  const userDir = mkdtempSync(join(tmpdir(), 'machining-demo-'));
  process.on('exit', () => rmSync(userDir, { recursive: true, force: true }));
  const onOutput = (text) => /\[error\]/.test(text) && process.stderr.write(text);
  const port = Number(process.env.PORT ?? 1880);
  const { plc, camera, vibration, nodeRed, stop } = await startCell({ userDir, minuteMs: 250, port, onOutput });
  console.log(`
Dashboard         ${nodeRed.url}/dashboard/cell
Node-RED          ${nodeRed.url}
Simulated lathe   Modbus TCP on 127.0.0.1:${plc.port}
Simulated camera  ${camera.url}
Simulated sensor  mqtt://127.0.0.1:${vibration.port}, topic lathe/vibration

The seven nodes are training. Open the dashboard, watch the size error fall, and then break something.
Ctrl-C stops it all, and deletes this run's flows and models in ${userDir}.
`);
  // Ctrl-C reaches Node-RED by itself; a signal sent to this process alone does not.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => nodeRed.stop(signal));
  await nodeRed.exited;
  await stop();
}

main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
