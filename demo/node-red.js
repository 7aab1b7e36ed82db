// Runs a real Node-RED on loopback, as a process of its own, with this checkout installed in a fresh user folder.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { existsSync, mkdirSync, symlinkSync, writeFileSync } = require('node:fs');
const net = require('node:net');
const { dirname, join } = require('node:path');
const { name } = require('../package.json');

const ROOT = join(__dirname, '..');

/** The wanted port if it is free, or else any free one. */
async function freePort(wanted) {
  const probe = net.createServer();
  await once(probe.listen(wanted, '127.0.0.1'), 'listening').catch(() =>
    once(probe.listen(0, '127.0.0.1'), 'listening'),
  );
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

async function startNodeRed({
  userDir,
  flows,
  port: wantedPort = 0,
  onOutput = () => {},
  settings: ownSettings,
  runtime = 'node-red',
}) {
  const link = join(userDir, 'node_modules', name);
  mkdirSync(dirname(link), { recursive: true });
  if (!existsSync(link)) symlinkSync(ROOT, link, 'junction');
  const port = await freePort(wantedPort);
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: port,
    flowFile: 'flows.json',
    credentialSecret: false,
    telemetry: { enabled: false, updateNotification: false },
    editorTheme: { tours: false, palette: { catalogues: [] } },
    // The checkout has many other node packages, and only those that the flows declare are to load.
    externalModules: {
      palette: { denyList: ['*'], allowList: [name, ...flows.flatMap((node) => Object.keys(node.modules ?? {}))] },
    },
    ...ownSettings,
  };
  writeFileSync(join(userDir, 'settings.js'), `module.exports = ${JSON.stringify(settings, null, 2)};\n`);
  writeFileSync(join(userDir, 'flows.json'), JSON.stringify(flows));

  const options = { stdio: ['ignore', 'pipe', 'inherit'] };
  const child = spawn(process.execPath, [require.resolve(`${runtime}/red.js`), '--userDir', userDir], options);
  const exited = once(child, 'exit');
  const orphanGuard = () => child.kill();
  process.once('exit', orphanGuard);
  void exited.then(() => process.off('exit', orphanGuard));
  let log = '';
  await new Promise((resolve, reject) => {
    void exited.then(() => reject(new Error(`Node-RED stopped while starting:\n${log}`)));
    child.stdout.setEncoding('utf8').on('data', (text) => {
      log = (log + text).slice(-20_000);
      onOutput(text);
      if (log.includes('Started flows') && log.includes('Server now running')) resolve();
    });
  });
  const stop = (signal = 'SIGTERM') => (child.kill(signal), exited);
  return { url: `http://127.0.0.1:${port}`, pid: child.pid, exited, stop };
}

module.exports = { freePort, startNodeRed };
