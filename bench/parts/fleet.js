// Pictures a second through Mosquitto's shared subscription. Each inspector has one core, as if it were a small device.
const { execFileSync } = require('node:child_process');
const { existsSync, statSync } = require('node:fs');
const { availableParallelism } = require('node:os');
const { connectAsync } = require('mqtt');
const { asFolder, shafts } = require('../../test/support/pictures');
const { runExample, startBroker } = require('../../test/support/plant');
const { eventually } = require('../../test/support/assertions');

const [SECONDS, WIDTH, IN_FLIGHT] = [15, 640, 4];

/** Processes that start from now on keep to these cores. */
const useCores = (list) => execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', list, String(process.pid)]);

async function picturesPerSecond(url, pictures, inFlight) {
  const client = await connectAsync(url);
  await client.subscribeAsync('shop/verdicts/#');
  let [sent, judged] = [0, 0];
  const send = () => client.publish(`shop/pictures/bench/${sent}`, pictures[sent++ % pictures.length].picture);
  client.on('message', (_, verdict) => {
    const { pass, reasons } = JSON.parse(verdict);
    judged += pass || ['defect', 'borderline'].includes(reasons[0]);
    send();
  });
  for (let i = 0; i < inFlight; i++) send();
  await eventually(() => judged > 50, 'the warm-up');
  const before = judged;
  await new Promise((resolve) => setTimeout(resolve, 1000 * SECONDS));
  await client.endAsync(true);
  return (judged - before) / SECONDS;
}

module.exports = async () => {
  const allCores = `0-${availableParallelism() - 1}`;
  const broker = await startBroker();
  const PICTURES = asFolder(await shafts({ good: 30 }, { width: WIDTH }));
  const pictures = await shafts({ good: 41 }, { width: WIDTH, seed: 2 });
  const running = [await runExample('fleet/trainer.json', { env: { BROKER_PORT: broker.port, PICTURES } })];
  await running[0].click('train on the pictures');
  await running[0].next('shaft report');
  for (const count of [1, 2]) {
    useCores(String(count - 1));
    running.push(await runExample('fleet/inspector.json', { env: { BROKER_PORT: broker.port } }));
    useCores(allCores);
    await eventually(
      () => existsSync(`${running[count].userDir}/machining/models/inspect-image/shaft/active.json`),
      'the model',
    );
    const rate = await picturesPerSecond(broker.url, pictures, IN_FLIGHT * count);
    console.log(
      `${count} inspector(s), pictures of 0.3 MP and ${Math.round(pictures[0].picture.length / 1000)} KB: ${rate.toFixed(0)} a second`,
    );
  }
  console.log(
    `the model has ${(statSync(`${running[1].userDir}/machining/models/inspect-image/shaft/v1/model`).size / 1e6).toFixed(1)} MB`,
  );
  await Promise.all(running.map((each) => each.stop()));
  await broker.stop();
};
