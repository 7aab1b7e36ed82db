// The simulated lathe's PLC: a real Modbus TCP server on loopback.
const { once } = require('node:events');
const net = require('node:net');
const { server } = require('jsmodbus');

/** Holding registers. Temperatures, the size and the offset are int16 in tenths; the minute is a uint32. */
const WORD = {
  minute: 0,
  spindle: 2,
  bed: 3,
  room: 4,
  size: 5,
  drift: 6,
  offset: 7,
  shift: 8,
  producing: 9,
  alarmLamp: 10,
  toolWear: 11,
  wornBearing: 12,
  unplugSensor: 13,
  dirtyLens: 14,
};
/** What many analogue input modules report for a broken wire. */
const OPEN_CIRCUIT = 32767;
const MOST_WEAR_MICRONS = 20;

async function serveLathe(lathe, minuteMs) {
  const holding = Buffer.alloc(32);
  const get = (name) => holding.readInt16BE(2 * WORD[name]);
  const set = (name, counts) => holding.writeInt16BE(Math.round(counts), 2 * WORD[name]);
  const sockets = new Set();
  const listener = net.createServer((socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  const modbus = new server.TCP(listener, { holding });
  const plc = { offsetWrites: 0, get, set };
  modbus.on('preWriteMultipleRegisters', ({ body }) => (plc.offsetWrites += Number(body.address === WORD.offset)));

  function scan() {
    lathe.offset = get('offset') / 10;
    lathe.worn = get('wornBearing') !== 0;
    lathe.toolWear = get('toolWear') ? Math.min(MOST_WEAR_MICRONS, lathe.toolWear + 0.5) : 0;
    lathe.runOneMinute();
    set('producing', Number(lathe.isProducing));
    set('shift', lathe.day + 1);
    const { minute, ...readings } = lathe.read();
    holding.writeUInt32BE(minute, 2 * WORD.minute);
    for (const [name, value] of Object.entries({ ...readings, drift: lathe.drift })) set(name, 10 * value);
    if (get('unplugSensor')) set('spindle', OPEN_CIRCUIT);
  }

  scan();
  const timer = setInterval(scan, minuteMs);
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  plc.port = listener.address().port;
  plc.stop = () => {
    clearInterval(timer);
    listener.close();
    for (const socket of sockets) socket.destroy();
  };
  return plc;
}

module.exports = { serveLathe };
