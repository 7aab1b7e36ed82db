// Grades of simulated processes.
const assert = require('node:assert/strict');
const fc = require('fast-check');
const { toCsv } = require('../demo/lathe');
const { TrainedModel } = require('../dist/lib');
const { engineSource } = require('../dist/lib/engine/select-engine');
const { seededRandom } = require('../dist/lib/random');
const { mean, sum } = require('../dist/lib/statistics');
const { assertClose, reasonCodes } = require('./support/assertions');
const { deploy, undeploy } = require('./support/flow');
const { processes } = require('./support/trials');

const GRADES = ['excellent', 'good', 'poor'];
const indicators = [{ name: 'energy', weight: 3 }, { name: 'coolant' }, { name: 'life', direction: 'higher' }];
const train = (rows, config) => TrainedModel.train('green-score', rows, { indicators, ...config });

async function agreement(model, rows) {
  const graded = await Promise.all(rows.map((row) => model.predict(row)));
  return mean(graded.map(({ value }, i) => Number(value.grade === GRADES[i % 3])));
}

describe('green-score', () => {
  const rows = processes(60);
  let flow;

  before(async () => {
    flow = await deploy({
      usual: { type: 'green-score', indicators },
      published: { type: 'green-score', indicators, method: 'paper' },
    });
    for (const node of [flow.usual, flow.published]) await node({ command: 'train', payload: rows });
  });
  after(undeploy);

  it('grades three kinds of process by either method, and sends the poor to output 2', async () => {
    for (const node of [flow.usual, flow.published]) {
      const answers = await Promise.all(processes(3, { seed: 2 }).map((payload) => node({ payload })));
      assert.deepEqual(
        answers.map((answer) => [answer.payload.grade, answer.port, ...reasonCodes(answer)]),
        [
          ['excellent', 1],
          ['good', 1],
          ['poor', 2, 'poor'],
        ],
      );
      assertClose(
        answers.map(({ payload }) => payload.value),
        [0.2, 0.5, 0.8],
        0.1,
      );
      assert.ok(answers[0].payload.score > 70 && answers[2].payload.score < 30);
      assertClose(sum(Object.values(answers[1].details.memberships)), 1, 1e-12);
    }
  });

  it("follows the paper's constants, and exports its network", async () => {
    const { kernelWidth, losses, indicators: used, distinct } = (await flow.published({ command: 'info' })).payload;
    assert.deepEqual([kernelWidth, used.map(({ weight }) => weight), distinct], [180, [0.6, 0.2, 0.2], true]);
    assert.ok(losses.length <= 200 && losses.at(-1) < 0.002);
    const network = await engineSource('auto', 1)().open((await flow.published({ command: 'export' })).onnx);
    const [{ values }] = await network.run({ values: Float32Array.from(Object.values(rows[1])), shape: [1, 3] });
    assertClose(values[0], (await flow.published({ payload: rows[1] })).payload.value, 1e-5);
  });

  it('never scores a process lower for being better', async () => {
    const model = await train(rows.map((row, i) => ({ ...row, coolant: i % 7 ? row.coolant : 40 * row.coolant })));
    assert.ok(model.report.indicators[1].logarithmic);
    const three = (min, max) => fc.array(fc.double({ min, max, noNaN: true }), { minLength: 3, maxLength: 3 });
    const scoreOf = async ([a, b, c]) =>
      (await model.predict({ energy: 5000 * a, coolant: b, life: 100 - 90 * c })).value.score;
    const property = fc.asyncProperty(three(-1, 3), three(0, 1), async (worse, savings) => {
      const [low, high] = [await scoreOf(worse), await scoreOf(worse.map((value, i) => value - savings[i]))];
      assert.ok(0 <= low && low <= high && high <= 100);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('names the indicator with most to gain, and explains a grade that the score does not suggest', async () => {
    const odd = { energy: 5400, coolant: 0.2, life: 90 };
    const { payload, details } = await flow.usual({ payload: odd });
    const [{ indicator, best, gain }] = details.worst;
    assert.equal(indicator, 'energy');
    assertClose((await flow.usual({ payload: { ...odd, energy: best } })).payload.score, payload.score + gain, 1e-9);
    const hungry = await flow.usual({ payload: { energy: 6000, coolant: 0.45, life: 60 } });
    assert.match(hungry.details.note, /^The grade is good, as .* nearer to the \d+ of the poor ones/);
    assert.equal((await flow.usual({ payload: rows[0] })).details.note, undefined);
  });

  it('ranks rows, files and recommendations, with the doubtful ones last', async () => {
    const alternatives = [rows[2], { ...rows[0], energy: 0.001, life: null }, rows[0], rows[1]];
    const recommendations = alternatives.map(({ coolant, ...predicted }) => ({ settings: { coolant }, predicted }));
    for (const msg of [{ payload: recommendations }, { command: 'rank', payload: toCsv(alternatives) }]) {
      const { port, payload } = await flow.usual(msg);
      assert.deepEqual(
        payload.slice(0, 3).map(({ rank, grade }) => `${rank} ${grade}`),
        ['1 excellent', '2 good', '3 poor'],
      );
      assert.deepEqual([port, payload[3].reasons.at(-1).code], [1, 'missing-input']);
    }
    assert.deepEqual((await flow.usual({ payload: alternatives })).payload[0].row, rows[0]);
    assert.equal((await flow.usual({ payload: [rows[2], rows[5]] })).port, 2);
    await assert.rejects(flow.usual({ payload: [rows[0], { ...rows[0], life: 'long' }] }), /Row 2: The field 'life'/);
  });

  it('holds a value far from any in training, even a good one', async () => {
    assert.deepEqual(reasonCodes(await flow.usual({ payload: { ...rows[0], life: 9999 } })), ['out-of-range']);
  });

  it('finds the same clusters whatever the seed, the units and a stray value', async () => {
    const awkward = rows.with(4, { ...rows[4], energy: 1e7 }).map((row) => ({ ...row, coolant: row.coolant * 1e6 }));
    for (let seed = 1; seed <= 5; seed++) assert.ok((await agreement(await train(awkward, { seed }), awkward)) > 0.96);
  });

  it('warns when the clusters are not distinct', async () => {
    const random = seededRandom(1);
    const cloud = Array.from({ length: 300 }, () => ({ energy: random(), coolant: random(), life: random() }));
    const [vague, clear] = [(await train(cloud)).report, (await train(rows)).report];
    assert.deepEqual([vague.distinct, clear.distinct, clear.warnings], [false, true, []]);
    assert.match(vague.summary, /not distinct/);
  });

  it('refuses a fuzziness of 1 or less, and is sound just above it', async () => {
    for (const fuzziness of [1, 0.5])
      await assert.rejects(train(rows, { fuzziness }), /fuzziness must be a number above 1/);
    for (const method of ['auto', 'paper']) {
      const model = await train(rows, { fuzziness: 1.01, method });
      for (const row of rows) assertClose(sum(Object.values((await model.predict(row)).details.memberships)), 1, 1e-12);
    }
  });

  it('takes a constant column and repeated rows, and says when rows are too few', async () => {
    const repeated = [...rows, ...rows].map((row) => ({ ...row, coolant: 0 }));
    for (const method of ['auto', 'paper']) {
      const model = await train(repeated, { method });
      assert.ok((await agreement(model, repeated)) > 0.9);
      assert.match(model.report.summary, /'coolant' never changed/);
      const three = await train(rows.slice(0, 3), { method });
      assert.deepEqual([three.report.learnable, await agreement(three, rows.slice(0, 3))], [false, 1]);
      await assert.rejects(train([rows[0], rows[1], rows[0], rows[1]], { method }), /3 different rows.*there are 2/);
    }
  });
});
