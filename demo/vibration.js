// The simulated vibration sensor: it publishes blocks of samples on an MQTT broker of its own, on loopback.
const { once } = require('node:events');
const { createServer } = require('node:net');
const { Aedes } = require('aedes');
const { SAMPLE_RATE, spindle } = require('./spindle');

const BLOCK = 1024;

async function serveVibration(lathe) {
  const broker = await Aedes.createBroker();
  const server = createServer(broker.handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const take = spindle({ seed: 5 });
  const timer = setInterval(
    () => {
      const payload = JSON.stringify(take(BLOCK, lathe.worn ? 'bearing' : 'normal'));
      broker.publish({ topic: 'lathe/vibration', payload }, () => {});
    },
    (1000 * BLOCK) / SAMPLE_RATE,
  );
  function stop() {
    clearInterval(timer);
    broker.close();
    server.close();
  }
  return { port: server.address().port, stop };
}

module.exports = { serveVibration };
