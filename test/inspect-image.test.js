// The node, trained on good parts alone. All pictures are simulated.
const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const sharp = require('sharp');
const { partJpeg, partPicture } = require('../demo/part-picture');
const { seededRandom } = require('../dist/lib/random');
const { reasonCodes } = require('./support/assertions');
const { deploy, undeploy } = require('./support/flow');
const { shafts, toBmp } = require('./support/pictures');

const type = 'inspect-image';

describe('inspect-image', () => {
  let flow, report, random;
  const part = (options) => partJpeg(random, options);
  const altered = async (change) =>
    change(sharp(await part()))
      .png()
      .toBuffer();

  before(async () => {
    const sharing = (config) => ({ type, model: 'node', ...config });
    flow = await deploy({
      node: { type },
      lenient: sharing({ threshold: 1000 }),
      careful: sharing({ falseRejectRate: 0.3 }),
      saver: sharing({ saveRejects: true, heatMap: 'rejects' }),
      narrow: sharing({ maxWaiting: 3 }),
      other: { type },
    });
    report = (await flow.node({ command: 'train', payload: await shafts({ good: 40 }, { width: 320 }) })).payload;
  });
  beforeEach(() => (random = seededRandom(5)));
  after(undeploy);

  it('says that the share of defects that would pass is unmeasured', () => {
    assert.deepEqual([report.learnable, report.placement, report.badPassed, report.auroc], [true, 'fixed', null, null]);
    assert.match(report.summary, /unmeasured/);
  });

  it('passes fresh good parts through shifts, turns and changes of light, and only those within the threshold', async () => {
    let passed = 0;
    for (let i = 0; i < 60; i++) {
      const { port, payload, details } = await flow.node({ payload: await part({ play: 1.5 }) });
      assert.deepEqual([port === 1, payload.verdict === 'pass'], Array(2).fill(payload.score <= details.threshold));
      assert.ok(payload.similarity > 0.9);
      passed += Number(port === 1);
    }
    assert.ok(passed >= 52, `${passed} of 60 passed`);
  });

  it('passes a good part under dimmer light, and with stray light', async () => {
    for (const change of [(image) => image.linear(0.8), (image) => image.linear(1, 4)]) {
      assert.equal((await flow.node({ payload: await altered(change) })).payload.verdict, 'pass');
    }
  });

  it('fails each kind of defect, and draws a box round it', async () => {
    for (const [defect, at] of [
      ['scratch', [150, 110]],
      ['dent', [70, 160]],
      ['rust', [250, 120]],
    ]) {
      const { port, payload, details } = await flow.node({ payload: await part({ defect, at }) });
      assert.deepEqual([port, payload.verdict, payload.label], [2, 'fail', 'anomaly']);
      const { x, y, width, height } = details.box;
      assert.ok(
        x < at[0] && at[0] < x + width && y < at[1] && at[1] < y + height && width < 80,
        JSON.stringify(details.box),
      );
    }
  });

  it('fails a part of the wrong size', async () => {
    assert.equal((await flow.node({ payload: await part({ sizeError: 12 }) })).payload.verdict, 'fail');
  });

  it('takes its threshold from the false-reject rate or the form, with no new training', async () => {
    const payload = await part({ defect: 'dent' });
    const [usual, careful, lenient] = await Promise.all(
      [flow.node, flow.careful, flow.lenient].map((node) => node({ payload })),
    );
    assert.ok(careful.details.threshold < usual.details.threshold);
    assert.deepEqual([lenient.port, lenient.payload.score], [1, usual.payload.score]);
  });

  it('is unsure of a picture that cannot be judged, whatever the threshold', async () => {
    const cases = {
      'too-dark': altered((image) => image.linear(0.1)),
      overexposed: altered((image) => image.linear(4)),
      blurred: altered((image) => image.blur(3)),
      blank: part({ empty: true }),
      'no-part': altered((image) => image.flop()),
      'other-shape': altered((image) => image.rotate(90)),
    };
    for (const [code, picture] of Object.entries(cases)) {
      const answer = await flow.lenient({ payload: await picture });
      assert.deepEqual([answer.port, answer.payload.verdict, reasonCodes(answer)[0]], [2, 'unsure', code]);
    }
  });

  it('is unsure when a camera repeats its frame, also between the frames of another camera', async () => {
    const payload = await part();
    assert.equal((await flow.lenient({ payload, topic: 'left' })).port, 1);
    assert.equal((await flow.lenient({ payload: await part(), topic: 'right' })).port, 1);
    assert.deepEqual(reasonCodes(await flow.lenient({ payload, topic: 'left' })), ['frozen']);
    assert.deepEqual(reasonCodes(await flow.lenient({ payload, topic: 'part 1042' })), ['frozen']);
  });

  it('gives a BMP and raw pixels the score of their PNG twin', async () => {
    const image = await partPicture(random, { defect: 'scratch' });
    const raw = { data: await image.clone().raw().toBuffer(), width: 320, height: 240 };
    const { payload: expected } = await flow.node({ payload: await image.png().toBuffer() });
    for (const msg of [{ payload: toBmp(raw) }, { payload: raw }, { payload: raw.data, width: 320, height: 240 }]) {
      assert.deepEqual((await flow.node({ ...msg, reset: true })).payload, expected);
    }
  });

  it('sends nothing for a damaged picture', async () => {
    for (const payload of [(await part()).subarray(0, -400), Buffer.from('<html>401</html>'), undefined]) {
      await assert.rejects(flow.lenient({ payload }), { code: 'bad-picture', sent: [] });
    }
  });

  it('draws a heat map on request, which is red at the defect only', async () => {
    const payload = await part({ defect: 'dent', at: [160, 120] });
    assert.equal((await flow.node({ payload })).details.heatMap, undefined);
    const { heatMap } = (await flow.node({ payload, heatMap: true, reset: true })).details;
    const pixels = await sharp(heatMap).raw().toBuffer();
    const redness = (x, y) => pixels[3 * (320 * y + x)] - pixels[3 * (320 * y + x) + 2];
    assert.ok(redness(160, 120) > 50 && redness(60, 120) < 10);
  });

  it('saves a reject as it came', async () => {
    const payload = await part({ defect: 'rust' });
    const { details } = await flow.saver({ payload });
    assert.deepEqual([readFileSync(details.saved), Buffer.isBuffer(details.heatMap)], [payload, true]);
  });

  it('answers in order, and gives an error for each picture that the queue has no room for', async () => {
    const pictures = await shafts({ good: 6 }, { seed: 9, width: 320 });
    const order = [];
    const note = (i) => (outcome) => order.push(`${i} ${outcome.code ?? 'answered'}`);
    await Promise.all(pictures.map(({ picture }, i) => flow.narrow({ payload: picture }).then(note(i), note(i))));
    assert.deepEqual(order, ['3 busy', '4 busy', '5 busy', '0 answered', '1 answered', '2 answered']);
  });

  it('refuses to train on too little, and on one picture in two classes', async () => {
    const few = await shafts({ good: 12 });
    const train = (payload) => flow.other({ command: 'train', payload });
    for (const payload of [[], undefined, few.slice(0, 5), Array(40).fill(few[0])]) {
      await assert.rejects(train(payload), { code: 'too-little-data' });
    }
    await assert.rejects(train([...few, { ...few[3], label: 'dent' }]), { message: /picture 4 and picture 13/ });
    await assert.rejects(train(few.map((each) => ({ ...each, label: 'OK' }))), { message: /'OK'.*passClasses/ });
    assert.equal((await train(few)).payload.learnable, false);
    const answer = await flow.other({ payload: await part({ width: 160 }) });
    assert.deepEqual([answer.port, reasonCodes(answer)[0]], [2, 'not-learnable']);
  });
});
