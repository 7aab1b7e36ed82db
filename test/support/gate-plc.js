// A simulated PLC at an inspection station: a real Modbus TCP server on loopback.
const { once } = require('node:events');
const net = require('node:net');
const { server } = require('jsmodbus');

const RESULT_ADDRESS = 10;
const [PASS, REJECT] = [1, 2];

/** `results` has every write. Stopping and starting it clears its registers, as a power cut would. */
async function startGatePlc() {
  const holding = Buffer.alloc(32);
  const sockets = new Set();
  let listener;
  const plc = {
    port: 0,
    reads: 0,
    results: [],
    show: (part) => holding.writeUInt32BE(part),
    async start() {
      holding.fill(0);
      listener = net.createServer((socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
      const modbus = new server.TCP(listener, { holding });
      modbus.on('postReadHoldingRegisters', () => plc.reads++);
      modbus.on('preWriteMultipleRegisters', ({ body: { address, valuesAsArray } }) => {
        const [high, low, verdict, alarm] = valuesAsArray;
        if (address === RESULT_ADDRESS) plc.results.push({ part: 65_536 * high + low, verdict, alarm });
      });
      await once(listener.listen(plc.port, '127.0.0.1'), 'listening');
      plc.port = listener.address().port;
    },
    stop() {
      for (const socket of sockets) socket.destroy();
      return once(listener.close(), 'close');
    },
  };
  await plc.start();
  return plc;
}

module.exports = { PASS, REJECT, startGatePlc };
