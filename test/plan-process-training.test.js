// Reading routes, scoring them, and the paper's network.
const assert = require('node:assert/strict');
const { toCsv } = require('../demo/lathe');
const { TrainedModel } = require('../dist/lib');
const { SettingsReader } = require('../dist/lib/settings');
const { indexOfMost } = require('../dist/lib/statistics');
const { readParts } = require('../dist/lib/tasks/plan-process/read-parts');
const { readPlanSettings } = require('../dist/lib/tasks/plan-process/settings');
const { bleu, editSimilarity } = require('../dist/lib/validation/sequence-metrics');
const { assertClose, needsTfjsNode } = require('./support/assertions');
const { deploy, undeploy } = require('./support/flow');

describe('sequence metrics', () => {
  const codes = new Map();
  const coded = (sentence) =>
    sentence
      .split(' ')
      .map((word) => codes.get(word) ?? codes.set(word, String.fromCharCode(65 + codes.size)).get(word))
      .join('');
  const bleuOf = (candidate, ...references) =>
    bleu([{ candidate: coded(candidate), references: references.map(coded) }]);

  it('BLEU has the values of the worked examples of Papineni and others (2002)', () => {
    assertClose(
      bleuOf('the the the the the the the', 'the cat is on the mat', 'there is a cat on the mat')[0],
      2 / 7,
      1e-9,
    );
    const scores = bleuOf(
      'it is a guide to action which ensures that the military always obeys the commands of the party',
      'it is a guide to action that ensures that the military will forever heed party commands',
      'it is the guiding principle which guarantees the military forces always being under the command of the party',
      'it is the practical guide for the army always to heed the directions of the party',
    );
    assertClose(scores[0], 17 / 18, 1e-9);
    assertClose(scores[1], Math.sqrt((17 / 18) * (10 / 17)), 1e-9);
    // As NLTK's manual gives it.
    assertClose(scores[3], 0.5045, 1e-4);
  });

  it('punishes a short route, and counts edits', () => {
    assert.deepEqual(bleuOf('a b', 'a b c d'), [Math.exp(-1), Math.exp(-1), 0, 0]);
    assert.deepEqual([editSimilarity('abcd', 'axcde'), editSimilarity('ab', 'ab')], [0.6, 1]);
  });
});

describe('reading routes', () => {
  const read = (source, config = {}) => readParts({ source }, readPlanSettings(new SettingsReader(config)));
  const expected = [
    { id: 'A1', group: null, cells: ['shaft', 20], operations: ['Saw', 'Turn, rough', 'Q.C.'] },
    { id: 'B2', group: null, cells: ['plate', 35], operations: ['Saw', '5-axis mill'] },
  ];
  const long = 'Part No;Type;Size;Op No;Operation;Minutes\n';
  const forms = {
    'one cell': [
      'part no;type;size;route\nA1;shaft;20;Saw > Turn, rough > Q.C.\nB2;plate;35;Saw>5-axis mill >\n',
      { inputs: 'type,size' },
    ],
    arrows: [
      'part no;type;size;routing\nA1;shaft;20;Saw -> Turn, rough -> Q.C.\nB2;plate;35;Saw -> 5-axis mill\n',
      { inputs: 'type,size' },
    ],
    'lines in a cell': [
      'part no;type;size;route\nA1;shaft;20;"Saw\r\nTurn, rough\r\nQ.C."\nB2;plate;35;"Saw\r\n5-axis mill"\n',
      { inputs: 'type,size' },
    ],
    lists: [
      expected.map(({ id, cells: [type, size], operations }) => ({ id, type, size, steps: operations })),
      { part: 'id', route: 'steps', inputs: 'type,size' },
    ],
    'a row for each operation, in any order': [
      `${long}A1;shaft;20;0100;Q.C.;2\nB2;plate;35;0020;5-axis mill;9\nA1;shaft;20;0020;Turn, rough;5\nB2;plate;35;0010;Saw;1\nA1;shaft;20;0010;Saw;1\n`,
    ],
    'each part named once': [
      `${long}A1;shaft;20;10;Saw;1\n;;;20;Turn, rough;5\n;;;30;Q.C.;2\nB2;plate;35;10;Saw;1\n;;;20;5-axis mill;9\n`,
    ],
  };
  for (const [name, [source, config]] of Object.entries(forms))
    it(`takes ${name}`, async () => assert.deepEqual((await read(source, config)).parts, expected));

  it('names the parts that have no route', async () => {
    const { rows } = await read('part no,type,route\nA1,shaft,Saw > Turn\nB2,plate,\n');
    assert.deepEqual(rows, { read: 2, used: 1, skipped: [{ reason: "'route' is empty for 'B2'", count: 1 }] });
  });

  it('says what is wrong with a table', async () => {
    for (const [source, message, config] of [
      ['type,route\nshaft,\n', /Every route in 'route' is empty/],
      ['type,steps\nshaft,Saw > Turn\n', /Set route.*'steps'/],
      ['type,route\nshaft,Saw/Turn\n', /'Saw\/Turn'. Set separator/],
      ['type,step,operation\nshaft,10,Saw\n', /set part/],
      [`${long}A1;shaft;20;10;Saw;1\nA1;shaft;20;10;Turn;1\n`, /'A1' has both 'Saw' and 'Turn'/],
      [`${long}A1;shaft;20;10;Saw;1\nA1;shaft;20;20;;1\n`, /row 2.*'Operation' must be an operation/],
      [`${long}A1;shaft;20;10;Saw;1\nA1;shaft;20;20;Turn;2\n`, /'Minutes' must be the same/, { inputs: 'Minutes' }],
    ]) {
      await assert.rejects(read(source, config), message);
    }
  });
});

describe("plan-process with the paper's network", () => {
  const kinds = {
    shaft: 'Saw > Turn',
    gear: 'Forge > Turn > Hob',
    plate: 'Saw > Mill > Drill',
    housing: 'Cast > Mill > Bore',
  };
  const finishes = { painted: 'Paint', ground: 'Grind', anodised: 'Degrease > Anodise' };
  const rows = Object.keys(kinds).flatMap((type) =>
    Object.keys(finishes).flatMap((finish) =>
      [10, 20, 30, 40].map((size) => ({ type, size, finish, route: `${kinds[type]} > ${finishes[finish]} > Pack` })),
    ),
  );
  const config = { method: 'paper', epochs: 60 };
  let model;
  before(async () => (model = await TrainedModel.train('plan-process', toCsv(rows), config)));
  after(undeploy);

  async function plansAll(planner) {
    for (const row of rows) assert.equal((await planner.predict(row)).value.route.join(' > '), row.route);
  }

  it('learns the routes', async () => {
    await plansAll(model);
    assert.equal((await model.evaluate(rows)).exact, 1);
  });

  it('plans the same on WebAssembly', async () =>
    plansAll(await TrainedModel.load(model.save(), { engine: 'onnxruntime-web' })));

  it('trains and plans on tfjs-node as on the default engine', async function () {
    needsTfjsNode.call(this);
    await plansAll(await TrainedModel.load(model.save(), { engine: 'tfjs-node' }));
    const [native, eager] = await Promise.all(
      ['auto', 'tfjs-node'].map((engine) => TrainedModel.train('plan-process', rows, { epochs: 1, engine })),
    );
    assertClose(eager.report.losses, native.report.losses, 1e-3);
  });

  it('exports as ONNX, which writes the same route from the raw texts', async () => {
    const { node } = await deploy({ node: { type: 'plan-process' } });
    await node({ command: 'import', payload: model.save() });
    const { onnx, details } = await node({ command: 'export' });
    const ort = require('onnxruntime-web');
    ort.env.wasm.numThreads = 1;
    const session = await ort.InferenceSession.create(onnx, { executionProviders: ['wasm'] });
    const row = rows.at(-1);
    const texts = details.onnx.inputs
      .slice(0, -1)
      .map((name) => Float32Array.from({ length: 256 }, (_, i) => String(row[name]).codePointAt(i) ?? 0));
    const route = [0, 0, 0, 0, 0];
    do {
      const feeds = [...texts, new Float32Array(route.slice(-5))].map((values, i) => [
        `input${i}`,
        new ort.Tensor(values),
      ]);
      route.push(indexOfMost((await session.run(Object.fromEntries(feeds))).output0.data));
    } while (route.at(-1) > 0 && route.length < 20);
    assert.equal(
      route
        .slice(5, -1)
        .map((code) => details.onnx.outputs[code])
        .join(' > '),
      row.route,
    );
  });

  it('adds corrections to its table when trained with no data', async () => {
    const { node } = await deploy({ node: { type: 'plan-process', epochs: 2 } });
    await node({ command: 'import', payload: model.save() });
    const cam = { type: 'cam', size: 10, finish: 'ground' };
    await node({ command: 'learn', payload: { ...cam, route: 'Saw, Wire cut, Grind' } });
    for (let again = 0; again < 2; again++)
      assert.equal((await node({ command: 'train' })).payload.parts, rows.length + 1);
    assert.deepEqual((await node({ payload: cam })).payload.route, ['Saw', 'Wire cut', 'Grind']);
  });
});
