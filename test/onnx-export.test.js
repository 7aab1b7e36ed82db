// The ONNX files that `export` gives, called in plain onnxruntime-node as docs/models.md says.
process.env.ORT_DISABLE_TELEMETRY = '1';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { symlinkSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { InferenceSession, Tensor } = require('onnxruntime-node');
const sharp = require('sharp');
const { assertClose } = require('./support/assertions');
const { linearRows, warmUp, warmUps } = require('./support/data');
const { deploy, undeploy } = require('./support/flow');
const { freshFolder } = require('./support/folders');
const { shafts } = require('./support/pictures');
const { snippets } = require('./support/snippets');
const { storedModel } = require('./support/stored-models');

async function exported(config, lesson) {
  const { node } = await deploy({ node: { method: 'paper', command: 'predict', ...config } });
  await node(lesson);
  const { onnx, details } = await node({ command: 'export' });
  const session = onnx && (await InferenceSession.create(onnx, { intraOpNumThreads: 1 }));
  async function run(...tensors) {
    const { output0 } = await session.run(Object.fromEntries(tensors.map((tensor, i) => [`input${i}`, tensor])));
    return [...output0.data];
  }
  return { node, onnx, session, run, ...details.onnx };
}

const training = (payload) => ({ command: 'train', payload });

function rowTensor(inputs, record) {
  const values = inputs
    .map((input) => input.split('='))
    .map(([name, level]) => (level ? record[name] === level : record[name]));
  return new Tensor(Float32Array.from(values), [1, values.length]);
}

describe('the ONNX file of', () => {
  const rows = linearRows({ count: 60 }).map((row, i) => ({
    ...row,
    tool: 'ABC'[i % 3],
    size: row.size + 5 * (i % 3),
    wear: Math.exp(row.load / 2),
  }));
  const records = linearRows({ count: 6, seed: 2 }).map((row, i) => ({ ...row, tool: 'CAB'[i % 3] }));
  const columns = { inputs: ['temp', 'tool', 'load'], targets: ['size', 'wear'] };
  after(undeploy);

  for (const [config, answerOf] of [
    [{ type: 'compensate', ...columns, epochs: 3 }, ({ details }) => details.predicted],
    [{ type: 'optimize-params', ...columns }, ({ payload }) => payload],
    [
      { type: 'green-score', inputs: ['temp'], indicators: [{ name: 'load', direction: 'higher' }] },
      ({ payload }) => payload,
    ],
  ]) {
    it(`${config.type} gives the node's answers from raw values`, async () => {
      const { node, run, inputs, outputs } = await exported(config, training(rows));
      for (const record of records) {
        const answer = answerOf(await node({ payload: record }));
        assertClose(
          await run(rowTensor(inputs, record)),
          outputs.map((name) => answer[name]),
          1e-3,
        );
      }
    });
  }

  for (const runs of [1, 3]) {
    it(`compensate follows a run from raw values, with the history of ${runs} run(s)`, async () => {
      const config = { inputs: ['temp'], targets: ['size'], time: 'minute', group: 'run', history: true, epochs: 5 };
      const { node, session, inputs } = await exported({ type: 'compensate', ...config }, training(warmUps(runs)));
      const { shape } = session.inputMetadata[2];
      let [memory, before] = [new Tensor(new Float32Array(shape[0] * shape[1]), shape), 0];
      const uneven = warmUp({ every: 0.25, minutes: 40 }).filter((_, i) => i % 7 < 2);
      for (const { temp, minute } of uneven) {
        const interval = new Tensor(Float32Array.of(minute - before));
        const { output0, output1 } = await session.run({
          input0: rowTensor(inputs, { temp }),
          input1: interval,
          input2: memory,
        });
        [memory, before] = [output1, minute];
        assertClose([...output0.data], (await node({ payload: { temp, minute } })).details.predicted.size, 1e-3);
      }
    });
  }

  it("compensate runs in the manual's snippet", async () => {
    const config = { type: 'compensate', inputs: ['temp', 'load'], targets: ['size'], epochs: 3 };
    const { node, onnx } = await exported(config, training(linearRows()));
    const cwd = freshFolder();
    writeFileSync(join(cwd, 'model.onnx'), onnx);
    writeFileSync(join(cwd, 'snippet.mjs'), snippets('models.md', 'js')[0]);
    symlinkSync(join(__dirname, '../node_modules'), join(cwd, 'node_modules'), 'junction');
    const printed = JSON.parse(execFileSync(process.execPath, ['snippet.mjs'], { cwd }));
    assertClose(printed, (await node({ payload: { temp: 33, load: 4 } })).details.predicted.size, 1e-3);
  });

  it("plan-process gives the node's routes from raw texts", async () => {
    const { bytes, cases } = storedModel('plan-process.paper');
    const { node, run, inputs, outputs } = await exported(
      { type: 'plan-process' },
      { command: 'import', payload: bytes },
    );
    assert.ok(cases.length > 0);
    for (const { question } of cases) {
      const texts = inputs.slice(0, -1).map((name) => {
        const letters = [...String(question[name]).normalize('NFKC').toLowerCase()];
        return new Tensor(Float32Array.from({ length: 256 }, (_, i) => letters[i]?.codePointAt(0) ?? 0));
      });
      const places = [0, 0, 0, 0, 0];
      do {
        const chances = await run(...texts, new Tensor(Float32Array.from(places.slice(-5))));
        places.push(chances.indexOf(Math.max(...chances)));
      } while (outputs[places.at(-1)] !== 'end' && places.length < 100);
      const route = places.slice(5, -1).map((place) => outputs[place]);
      assert.deepEqual(route, (await node({ payload: question })).payload.route);
    }
  });

  it("inspect-image gives the node's probabilities from raw pixels, with a region ignored", async () => {
    const pictures = await shafts({ good: 24, rust: 24 }, { width: 64 });
    const { node, session, run, outputs } = await exported(
      {
        type: 'inspect-image',
        size: 64,
        epochs: 5,
        regions: [{ action: 'ignore', x: 0, y: 0, width: 30, height: 50 }],
      },
      training(pictures),
    );
    const [{ shape }] = session.inputMetadata;
    const [height, width] = shape.slice(2);
    for (const { picture } of await shafts({ good: 6, rust: 6 }, { width: 64, seed: 2 })) {
      const pixels = await sharp(picture).resize(width, height, { fit: 'fill' }).raw().toBuffer();
      const area = width * height;
      const planes = Float32Array.from(pixels, (_, i) => pixels[3 * (i % area) + Math.floor(i / area)]);
      const odds = (await run(new Tensor(planes, shape))).map(Math.exp);
      const { probabilities } = (await node({ payload: picture })).details;
      assertClose(
        odds.map((each) => each / (odds[0] + odds[1])),
        outputs.map((name) => probabilities[name]),
        1e-5,
      );
    }
  });

  it('a model that is not one network does not exist', async () => {
    for (const name of ['apriori-filter.auto', 'diagnose-fault.paper', 'inspect-image.auto', 'plan-process.auto']) {
      const { task, bytes } = storedModel(name);
      assert.equal((await exported({ type: task }, { command: 'import', payload: bytes })).onnx, undefined);
    }
  });
});
