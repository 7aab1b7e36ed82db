// snap7 aborts if it is stopped with a client connected, so it has a process to be killed. Its parent holds the memory.
const { once } = require('node:events');
const { S7Server } = require('../../.cache/snap7/node_modules/node-snap7');

const server = new S7Server();
server.SetResourceless(true);
server.SetParam(server.LocalPort, Number(process.argv[2]));
server.on('readWrite', async (_, operation, { Start: start }, bytes, reply) => {
  const isRead = operation === server.operationRead;
  process.send({ start, bytes, isRead });
  const [answer] = await once(process, 'message');
  return isRead ? reply(answer) : reply();
});
server.StartTo('127.0.0.1', (error) => process.send({ error }));
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
