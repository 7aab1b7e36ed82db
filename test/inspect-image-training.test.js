// What the task learns from each kind of training set. All pictures are simulated.
const assert = require('node:assert/strict');
const { rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const tf = require('@tensorflow/tfjs-core');
const sharp = require('sharp');
const { partJpeg } = require('../demo/part-picture');
const { TrainedModel } = require('../dist/lib');
const { trace } = require('../dist/lib/engine/trace');
const { seededRandom } = require('../dist/lib/random');
const { thresholdFor } = require('../dist/lib/validation/calibration');
const { assertClose } = require('./support/assertions');
const { freshFolder } = require('./support/folders');
const { shafts } = require('./support/pictures');

const train = (pictures, config) => TrainedModel.train('inspect-image', pictures, { threads: 1, ...config });
const answer = async (model, options) =>
  (await model.predict(await partJpeg(seededRandom(77), { width: 160, ...options }), { reset: true })).value;

/** Four strided convolutions with seeded weights, as an ONNX file. */
function smallBackbone() {
  const convolve = (maps, seed) =>
    tf.relu(tf.conv2d(maps, tf.randomNormal([3, 3, maps.shape[3], 12], 0, 0.2, 'float32', seed), 2, 'same'));
  const { onnx } = trace({
    inputs: [[1, 96, 128, 3]],
    compute: ({ inputs }) => ({ outputs: [[1, 2, 3, 4].reduce(convolve, inputs[0])] }),
  });
  const file = join(freshFolder(), 'backbone.onnx');
  writeFileSync(file, onnx);
  return file;
}

describe('inspect-image: training', () => {
  it('sets thresholds that stop the stated share of new good parts, or fewer', () => {
    const random = seededRandom(1);
    for (const [count, rate] of [
      [30, 0.05],
      [200, 0.05],
      [60, 0.01],
    ]) {
      const stopped = Array.from({ length: 2000 }, () => {
        const scores = Array.from({ length: count }, () => -Math.log(random()));
        return Math.exp(-thresholdFor(scores, rate)) / 2000;
      }).reduce((a, b) => a + b);
      assert.ok(stopped > 0.5 * rate && stopped < 1.2 * rate, `${stopped} for ${rate}`);
    }
  });

  it('names the defects that it was taught, measures what passes, and catches a new kind', async () => {
    const model = await train(await shafts({ good: 30, scratch: 10, dent: 10 }));
    assert.ok(model.report.auroc > 0.98);
    assert.match(model.report.summary, /passes 0% of 20 defective/);
    for (const defect of ['scratch', 'dent']) {
      const { verdict, label } = await answer(model, { defect });
      assert.deepEqual([verdict, label], ['fail', defect]);
    }
    assert.equal((await answer(model, { defect: 'rust' })).verdict, 'fail');
    const { auroc, badPassed, goodStopped } = await model.evaluate(await shafts({ good: 20, dent: 10 }, { seed: 2 }));
    assert.ok(auroc === 1 && badPassed === 0 && goodStopped <= 0.15);
  });

  it('learns nothing from labels that mean nothing', async () => {
    const pictures = (await shafts({ good: 50 }, { width: 96 })).map((each, i) =>
      i % 3 ? each : { ...each, label: 'bad' },
    );
    const model = await train(pictures);
    assert.deepEqual([model.report.learnable, (await answer(model, { width: 96 })).verdict], [false, 'unsure']);
  });

  it('classifies where no class is good, and passes nothing', async () => {
    const model = await train(await shafts({ rust: 12, dent: 12 }));
    for (const defect of ['rust', 'dent']) {
      const { verdict, label } = await answer(model, { defect });
      assert.deepEqual([verdict, label], ['fail', defect]);
    }
  });

  it('finds a crack one pixel wide in a picture of 3 megapixels', async () => {
    const model = await train(await shafts({ good: 20 }, { width: 2000 }), { threads: 2 });
    assert.equal((await answer(model, { width: 2000, defect: 'hairline' })).verdict, 'fail');
    assert.notEqual((await answer(model, { width: 2000 })).verdict, 'fail');
  });

  it('inspects only its regions', async () => {
    const regions = [
      { x: 30, y: 20, width: 65, height: 60 },
      { action: 'ignore', x: 72, y: 40, width: 14, height: 20 },
    ];
    const model = await train(await shafts({ good: 30 }), { regions });
    const verdicts = [];
    for (const x of [60, 160, 252]) verdicts.push((await answer(model, { defect: 'dent', at: [x, 120] })).verdict);
    assert.deepEqual(verdicts, ['pass', 'fail', 'pass']);
    await assert.rejects(train(await shafts({ good: 1 }), { regions: [{ action: 'ignore' }] }), {
      message: /nothing to inspect/,
    });
  });

  it('takes a backbone into the model, which then answers alike on every engine', async () => {
    const [backbone, pictures] = [smallBackbone(), await shafts({ good: 20 })];
    await assert.rejects(train(pictures, { backbone, backboneLayers: 'conv9' }), { message: /such as.*got 'conv9'/ });
    const model = await train(pictures, { backbone });
    assert.equal(model.report.backboneLayers.length, 2);
    rmSync(backbone);
    await assert.rejects(train(pictures, { backbone }), { code: 'bad-setting', message: /backbone\.onnx/ });
    const portable = await TrainedModel.load(model.save(), { engine: 'onnxruntime-web' });
    const [native, wasm] = await Promise.all([model, portable].map((each) => answer(each, { defect: 'dent' })));
    assert.equal(native.verdict, 'fail');
    assertClose(wasm.score / native.score, 1, 0.01);
  });

  it("screens the pictures and learns with the paper's network", async () => {
    const pictures = await shafts({ good: 24, rust: 24 }, { width: 96, at: [160, 120] });
    const spoil = async (change, i) => ({
      label: 'good',
      picture: await change(sharp(pictures[i].picture)).toBuffer(),
    });
    const spoiled = await Promise.all(
      [(image) => image.blur(3), (image) => image.linear(0.2), (image) => image.linear(4)].map(spoil),
    );
    const config = { method: 'paper', size: 88, epochs: 12 };
    const model = await train([...pictures, ...spoiled, { label: 'good', picture: Buffer.from('x') }], config);
    assert.deepEqual(
      model.report.leftOut.map(({ reason }) => reason),
      ['unreadable', 'blurred', 'too dark', 'overexposed'],
    );
    const { verdict, label } = await answer(model, { width: 96, defect: 'rust' });
    assert.deepEqual([verdict, label], ['fail', 'rust']);
    await assert.rejects(train(pictures.slice(0, 24), config), { message: /needs pictures of defects/ });
  });
});
