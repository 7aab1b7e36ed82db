const assert = require('node:assert/strict');
const { setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');
const tf = require('@tensorflow/tfjs-core');
const { TrainedModel } = require('../dist/lib');
const { needsTfjsNode } = require('./support/assertions');
const { linearRows } = require('./support/data');
const { deploy, undeploy } = require('./support/flow');
const { storedModel } = require('./support/stored-models');

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** The longest silence of a short timer, as a share of the time that the work took. */
async function longestStall(work) {
  const times = [performance.now()];
  const timer = setInterval(() => times.push(performance.now()), 2);
  await work().finally(() => clearInterval(timer));
  times.push(performance.now());
  return Math.max(...times.slice(1).map((time, i) => time - times[i])) / (times.at(-1) - times[0]);
}

describe('resources', () => {
  after(undeploy);

  it("a timer in Node-RED's process keeps firing through a training and a slow answer", async () => {
    const { lathe, camera } = await deploy({
      lathe: { type: 'compensate', targets: ['size'], method: 'paper', epochs: 2 },
      camera: { type: 'inspect-image' },
    });
    await camera({ command: 'import', payload: storedModel('inspect-image.auto').bytes });
    const [width, height] = [320, 240];
    const picture = { data: Buffer.alloc(3 * width * height, 'grain'), width, height };
    for (const work of [
      () => lathe({ command: 'train', payload: linearRows() }),
      () => Promise.all(Array.from({ length: 40 }, () => camera({ payload: picture }))),
    ]) {
      const stall = await longestStall(work);
      assert.ok(stall < 0.5, `the timer stood still for ${stall} of the time`);
    }
  });

  for (const [engine, records] of Object.entries({ auto: 4000, 'tfjs-node': 200 })) {
    it(`tensors and memory level off over ${records} records, some invalid, on the engine ${engine}`, async function () {
      if (engine === 'tfjs-node') needsTfjsNode.call(this);
      const { bytes, cases } = storedModel('compensate.auto');
      const model = await TrainedModel.load(bytes, { engine });
      assert.ok(model.saved.state.mix.network, 'the model has no network, which tests little');
      async function useAfter(count) {
        for (let i = 0; i < count; i++) {
          if (i % 10) await model.predict(cases[i % cases.length].question);
          else await assert.rejects(model.predict({ temp: 'hot' }), { code: 'bad-value' });
        }
        collectGarbage();
        const { heapUsed, external } = process.memoryUsage();
        return { tensors: tf.engine().state.numTensors, bytes: heapUsed + external };
      }
      const [early, late] = [await useAfter(records / 4), await useAfter(records * 0.75)];
      await model.dispose();
      assert.equal(late.tensors, early.tensors);
      assert.ok(late.bytes - early.bytes < 2 ** 20, `memory grew by ${late.bytes - early.bytes} bytes`);
    });
  }
});
