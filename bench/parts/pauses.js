// The slowest answers in a hundred, when idle and while another node trains. Records come at a steady pace, as from a PLC.
const { setTimeout } = require('node:timers/promises');
const { quantile } = require('../../dist/lib/statistics');
const { startFlow, stopFlow } = require('../flow');
const { callsIn, inTurn, shown, time } = require('../measure');
const { log, NODES, workload } = require('../workloads');

const [TURNS, TURN_MS, PAUSE_MS, TARGET] = [3, 3000, 2, 3];

module.exports = async () => {
  const jobs = await Array.fromAsync(NODES, (type) => workload(type));
  const busy = log(3200);
  const trainer = { ...busy.config, id: 'trainer', type: 'compensate', method: 'paper', epochs: 10_000 };
  const send = await startFlow([trainer, ...jobs.map(({ type, config }) => ({ ...config, id: type, type }))]);
  for (const { type, filename, records } of jobs) {
    await send(type, { command: 'train', filename });
    const next = inTurn(records);
    const ask = () => send(type, { command: 'predict', payload: next() });
    const sample = (times) => callsIn(TURN_MS, () => time(ask).then((ms) => setTimeout(PAUSE_MS, times.push(ms))));
    await callsIn(2000, ask);
    const [idle, beside] = [[], []];
    for (let turn = 0; turn < TURNS; turn++) {
      await sample(idle);
      const training = send('trainer', { command: 'train', filename: busy.filename });
      await sample(beside);
      await Promise.allSettled([training, send('trainer', { command: 'cancel' })]);
      await setTimeout(300);
    }
    const [calm, loaded] = [idle, beside].map((times) => quantile(times, 0.99));
    const verdict = `${(loaded / calm).toFixed(2)}×, ${loaded <= TARGET * calm ? 'meets' : 'MISSES'} ${TARGET}×`;
    console.log(`${type}: 99th percentile ${shown(calm)} idle and ${shown(loaded)} beside a training; ${verdict}`);
  }
  await stopFlow();
};
