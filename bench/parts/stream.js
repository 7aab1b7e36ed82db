// diagnose-fault keeping up with 8 channels at 12 kHz.
const { machine, SAMPLE_RATE } = require('../data');
const { startFlow, stopFlow } = require('../flow');
const { compare, print } = require('../measure');
const { signals } = require('../workloads');

const SECONDS = 5;

module.exports = async () => {
  const { config, filename } = signals(4, 1024, 24);
  const methods = ['auto', 'paper'];
  const send = await startFlow(
    methods.map((method) => ({ ...config, type: 'diagnose-fault', id: method, method, maxPauseSeconds: 60 })),
  );
  for (const id of methods) {
    await send(id, { command: 'train', filename });
    for (const length of [120, 1200]) {
      const take = machine(4, 99);
      const blocks = Array.from({ length: (SECONDS * SAMPLE_RATE) / length }, () => take(length, 'normal'));
      const play = async () => {
        for (const payload of blocks) await send(id, { payload });
      };
      const [ms] = await compare([play], { rounds: 5 });
      print(`${SECONDS} s in blocks of ${length}, ${id}`, ms, 'real time', 1000 * SECONDS, 10);
    }
  }
  await stopFlow();
};
