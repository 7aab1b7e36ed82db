// One simulated PLC behind a real server of each protocol. `tags` is its memory, and `onWrite` hears of each offset.
// `tags.reads` counts the polls.
const assert = require('node:assert/strict');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { freshFolder } = require('./folders');

/** Keeps a block of bytes and the tags alike. Each entry of `layout` is a tag's offset, type and scale. */
function mirror(bytes, layout, tags) {
  const entries = Object.entries(layout);
  return {
    show: () =>
      entries.forEach(([name, [at, type, scale = 1]]) =>
        bytes[`write${type}`](type === 'FloatBE' ? tags[name] : Math.round(tags[name] / scale), at),
      ),
    take: (names) =>
      names.forEach((name) => (tags[name] = bytes[`read${layout[name][1]}`](layout[name][0]) * (layout[name][2] ?? 1))),
  };
}

async function modbus(port, tags, onWrite) {
  const holding = Buffer.alloc(16);
  const tenths = (word) => [2 * word, 'Int16BE', 0.1];
  const layout = {
    spindle: tenths(0),
    bed: tenths(1),
    room: tenths(2),
    idle: [6, 'UInt16BE'],
    ping: [8, 'UInt16BE'],
    size: tenths(5),
    stamp: [12, 'UInt16BE'],
    echo: [14, 'UInt16BE'],
  };
  const { show, take } = mirror(holding, layout, tags);
  const sockets = new Set();
  const listener = net.createServer((socket) => sockets.add(socket.on('error', () => {})));
  new (require('jsmodbus').server.TCP)(listener, { holding })
    .on('preReadHoldingRegisters', () => (tags.reads++, show()))
    .on('preWriteMultipleRegisters', async ({ body }) => {
      // The event after a write comes twice, so this waits for the write instead.
      await Promise.resolve();
      take(body.address === 5 ? ['size', 'stamp'] : ['echo']);
      if (body.address === 5) onWrite();
    });
  await once(listener.listen(port, '127.0.0.1'), 'listening');
  return () => (sockets.forEach((socket) => socket.destroy()), once(listener.close(), 'close'));
}

async function s7(port, tags, onWrite) {
  const block = Buffer.alloc(24);
  const real = (at) => [at, 'FloatBE'];
  const layout = {
    spindle: real(0),
    bed: real(4),
    room: real(8),
    idle: [12, 'UInt8'],
    ping: [14, 'UInt16BE'],
    size: real(16),
    stamp: [20, 'UInt16BE'],
    echo: [22, 'UInt16BE'],
  };
  const { show, take } = mirror(block, layout, tags);
  const server = fork(require.resolve('./s7-server'), [port], { serialization: 'advanced' });
  const [started] = await Promise.race([once(server, 'message'), once(server, 'exit')]);
  assert.ok(started instanceof Object, 'The S7 server did not start. scripts/build-snap7.js builds it.');
  assert.ifError(started.error || undefined);
  server.on('message', ({ start, bytes, isRead }) => {
    const end = start + bytes.length;
    show();
    if (isRead) tags.reads++;
    else {
      block.set(bytes, start);
      const names = Object.keys(layout).filter((name) => layout[name][0] >= start && layout[name][0] < end);
      take(names);
      if (names.includes('stamp')) onWrite();
    }
    server.send(block.subarray(start, end), () => {});
  });
  return () => server.kill('SIGKILL') && once(server, 'exit');
}

const certificates = freshFolder();

async function opcua(port, tags, onWrite) {
  const { OPCUAServer, OPCUACertificateManager, DataValue, StatusCodes } = require('node-opcua');
  const trust = (name) =>
    new OPCUACertificateManager({ rootFolder: `${certificates}/${name}`, automaticallyAcceptUnknownCertificate: true });
  const server = new OPCUAServer({
    port,
    host: '127.0.0.1',
    hostname: '127.0.0.1',
    serverCertificateManager: trust('server'),
    userCertificateManager: trust('users'),
  });
  await server.initialize();
  const types = {
    spindle: 'Float',
    bed: 'Float',
    room: 'Float',
    idle: 'Boolean',
    ping: 'UInt16',
    size: 'Float',
    stamp: 'UInt16',
    echo: 'UInt16',
  };
  for (const [name, dataType] of Object.entries(types)) {
    const status = () => (tags.badQuality === name ? StatusCodes.UncertainLastUsableValue : StatusCodes.Good);
    const value = {
      timestamped_get() {
        if (name === 'ping') tags.reads++;
        return new DataValue({
          value: { dataType, value: tags[name] },
          statusCode: status(),
          sourceTimestamp: new Date(),
        });
      },
      async timestamped_set(written) {
        tags[name] = written.value.value;
        if (name === 'stamp') onWrite();
        return StatusCodes.Good;
      },
    };
    server.engine.addressSpace
      .getOwnNamespace()
      .addVariable({ browseName: name, nodeId: `s=Lathe.${name}`, dataType, minimumSamplingInterval: 50, value });
  }
  await server.start();
  return () => server.shutdown(0);
}

module.exports = { modbus, opcua, s7 };
