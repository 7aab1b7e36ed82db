const assert = require('node:assert/strict');
const { readdirSync } = require('node:fs');
const { join, posix, win32 } = require('node:path');
const fc = require('fast-check');
const { TrainedModel } = require('../dist/lib');
const { nameOfSegment, segment } = require('../dist/lib/store/folders');
const { checksumOf, decodeModel, encodeModel } = require('../dist/lib/models/model-file');
const { findTask, TASK_NAMES } = require('../dist/lib/tasks/registry');
const { deploy, undeploy } = require('./support/flow');
const { freshFolder } = require('./support/folders');
const { STORED_MODELS, storedModel } = require('./support/stored-models');

const signed = (body) => Buffer.from(`machining-model 1 ${checksumOf(Buffer.from(body))}\n${body}`);

/** Each object of a state, with the name of each of its parts. The first of a list stands for the rest. */
function* partsOf(holder, path) {
  if (Array.isArray(holder)) return yield* partsOf(holder[0], `${path}.0`);
  if (typeof holder !== 'object' || holder === null || ArrayBuffer.isView(holder)) return;
  for (const [name, part] of Object.entries(holder)) {
    yield { holder, name, path: `${path}.${name}` };
    yield* partsOf(part, `${path}.${name}`);
  }
}

describe('a model file', () => {
  const { bytes } = storedModel('green-score.auto');
  after(undeploy);

  it('gives back any names, numbers and arrays exactly', () => {
    const name = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('__proto__', 'constructor', '$array', 'base64'),
    );
    const array = fc.oneof(fc.float32Array(), fc.float64Array(), fc.int32Array(), fc.uint8Array());
    const finite = fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0);
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(
          name,
          finite,
          fc.constantFrom(null, true, 'Int32Array'),
          array,
          array.map((whole) => whole.subarray(1)),
        ),
        fc.array(tie('value'), { maxLength: 4 }),
        fc.array(fc.tuple(name, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
      ),
    }));
    const saved = decodeModel(bytes);
    const check = (any) =>
      assert.deepEqual(decodeModel(encodeModel({ ...saved, plots: { any } })), { ...saved, plots: { any } });
    fc.assert(fc.property(value, check), { seed: 1, numRuns: 400 });
  });

  it('is refused wherever it is cut, and whichever byte is changed or added', () => {
    const place = fc.oneof(fc.nat(90), fc.nat(bytes.length - 1));
    const check = (at, change) => {
      const [before, after] = [bytes.subarray(0, at), bytes.subarray(at)];
      for (const spoiled of [
        before,
        bytes.with(at, bytes[at] ^ change),
        Buffer.concat([before, Buffer.of(change), after]),
      ])
        assert.throws(() => decodeModel(spoiled), { code: 'bad-model' });
    };
    fc.assert(fc.property(place, fc.integer({ min: 1, max: 255 }), check), { seed: 2, numRuns: 1000 });
  });

  it('is refused by a script when its task is unknown', () =>
    assert.rejects(TrainedModel.load(encodeModel({ ...decodeModel(bytes), task: 'constructor' })), {
      code: 'bad-model',
      message: /for constructor/,
    }));

  for (const { name, task, bytes: whole } of STORED_MODELS) {
    it(`of ${name} is refused without any part of its state that every such model has`, () => {
      const optional =
        /\.(pass|binWidth|history|column|longestUnchanged|0\.linear|0\.forest|spotter|classifier|label|group|columns\.\w+|responses\.0\.process)$|^state\.network$/;
      const { stateShape } = findTask(task);
      const { state } = decodeModel(whole);
      for (const { holder, name: part, path } of partsOf(state, 'state')) {
        const value = holder[part];
        delete holder[part];
        assert.ok(stateShape.flawIn(state) || optional.test(path), `${path} was not missed`);
        holder[part] = 'length' in Object(value) ? {} : [];
        assert.ok(stateShape.flawIn(state), `${path} was taken though it is of another kind`);
        holder[part] = value;
      }
    });
  }

  for (const task of TASK_NAMES) {
    it(`that is not sound is refused by ${task} with its cause, and is not stored`, async () => {
      const own = storedModel(`${task}.auto`).bytes;
      const other = storedModel(task === 'green-score' ? 'apriori-filter.auto' : 'green-score.auto');
      const saved = decodeModel(own);
      const changed = (parts) => encodeModel({ ...saved, ...parts });
      const [firstPart] = Object.keys(saved.state);
      const { node, folder } = await deploy({ node: { type: task, targets: ['size'] } });
      for (const [payload, message] of [
        [own.subarray(0, 40), /cut short/],
        [other.bytes, new RegExp(`for ${other.task}, not ${task}`)],
        [Buffer.from('machining-model 12 of another layout'), /format 12.*Upgrade/],
        [signed('{"task":'), /JSON cannot be read/],
        [signed('{"$array":"Int32Array","base64":"AA=="}'), /JSON cannot be read/],
        [signed('null'), /its content is missing/],
        [changed({ report: undefined }), /report is missing/],
        [changed({ report: { ...saved.report, learnable: 'false' } }), /report\.learnable/],
        [changed({ trainedAt: undefined }), /trainedAt/],
        [changed({ trainedAt: 'yesterday' }), /trainedAt/],
        [changed({ state: null }), /state is missing/],
        [changed({ state: { ...saved.state, [firstPart]: undefined } }), new RegExp(`state.${firstPart} is missing`)],
      ]) {
        await assert.rejects(node({ command: 'import', payload }), { code: 'bad-model', message, sent: [] });
      }
      assert.deepEqual(readdirSync(folder, { recursive: true }), []);
    });
  }
});

describe('the model folder', () => {
  after(undeploy);

  it('gives any name one entry of its own, on any file system', () => {
    const piece = fc.constantFrom('..', '.', '/', '\\', 'C:', '%2e', '\0', ' ', 'nul', 'COM1', '~', '车');
    const name = fc.string({
      unit: fc.oneof(piece, fc.string({ unit: 'binary', minLength: 1, maxLength: 1 })),
      minLength: 1,
    });
    const check = (given) => {
      const entry = segment(given);
      for (const path of [posix, win32])
        assert.equal(path.dirname(path.join('/', 'models', entry)), path.join('/', 'models'));
      assert.doesNotMatch(entry, /[.:\0 ]|^(nul|com1)$/i);
      assert.equal(nameOfSegment(entry), given);
    };
    fc.assert(fc.property(name, check), { seed: 3, numRuns: 1000 });
  });

  it('is not left by a node id, a model name, a label or what an import says of itself', async () => {
    const outer = freshFolder();
    const away = '../../../../away';
    const flow = await deploy(
      { [away]: { type: 'inspect-image', model: `${away}/model`, saveRejects: true } },
      { folder: join(outer, 'a/b/machining') },
    );
    const { bytes, cases } = storedModel('inspect-image.auto');
    const saved = decodeModel(bytes);
    const claims = { model: away, version: away, folder: away };
    const payload = encodeModel({ ...saved, ...claims, report: { ...saved.report, ...claims } });
    assert.equal((await flow[away]({ command: 'import', payload })).payload.version, 1);
    await flow[away]({ command: 'learn', payload: cases[0].question, label: away });
    await flow[away]({ payload: cases[1].question });
    const files = readdirSync(outer, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const name = segment(away);
    const model = `models/inspect-image/${name}%2fmodel`;
    assert.deepEqual(
      new Set(files.map(({ parentPath }) => parentPath)),
      new Set(
        [model, `${model}/v1`, `${model}/pictures/${name}`, `nodes/${name}/rejects/fail`].map((path) =>
          join(flow.folder, path),
        ),
      ),
    );
  });
});
