const assert = require('node:assert/strict');
const { TrainedModel } = require('../dist/lib');
const { seededRandom } = require('../dist/lib/random');
const { assertClose, reasonCodes } = require('./support/assertions');
const { linearRows, warmUp, warmUps } = require('./support/data');
const { deploy, undeploy } = require('./support/flow');

async function filter(config, payload) {
  const { node } = await deploy({ node: { type: 'apriori-filter', ...config } });
  const sent = await node.all({ command: 'filter', payload, topic: 'log' });
  const [kept, rest, report] = [1, 2, 3].map((port) => sent.find((msg) => msg.port === port));
  return { kept, rest, report: report.payload, node };
}

/** Parts fail when tool B meets a high feed, and now and then for no reason. */
function parts(seed, fails = (tool, feed) => tool === 'B' && feed === 0.3) {
  const random = seededRandom(seed);
  return Array.from({ length: 900 }, (_, i) => {
    const [tool, feed] = ['ABC'[Math.floor(3 * random())], [0.1, 0.2, 0.3][Math.floor(3 * random())]];
    return {
      serial: `P${i}`,
      tool,
      feed,
      temp: 20 + 10 * random(),
      score: fails(tool, feed) || random() < 0.05 ? 70 : 95,
    };
  });
}

describe('apriori-filter', () => {
  after(undeploy);

  it("keeps the paper's 1.842 only in c1 and c7", async () => {
    const counts = { c1: 13, c2: 3, c3: 2, c4: 1, c5: 1, c6: 0, c7: 11, c8: 6 };
    const targets = Object.keys(counts);
    const rows = Array.from({ length: 40 }, (_, i) =>
      Object.fromEntries(targets.map((name) => [name, i < counts[name] ? 1.842 : 1.84])),
    );
    const { kept, rest } = await filter({ method: 'paper', targets, minCount: 11 }, rows);
    const remaining = (value) => targets.map((name) => kept.payload.filter((row) => row[name] === value).length);
    assert.deepEqual(remaining(1.842), [13, 0, 0, 0, 0, 0, 11, 0]);
    assert.deepEqual(remaining(null), [0, 3, 2, 1, 1, 0, 0, 6]);
    assert.deepEqual([rest, kept.details.emptied.length], [undefined, 13]);
    const message = 'c2=1.842 is rare: fewer than 11 of the 40 rows learned from have it.';
    assert.deepEqual(kept.details.emptied[0], { index: 0, column: 'c2', value: 1.842, code: 'rare-value', message });
  });

  it('bins measurements, drops rows on request, and keeps their order and other fields', async () => {
    const rows = linearRows({ count: 1200 }).map((row, i) => ({
      ...row,
      note: { i },
      size: i % 400 === 7 ? 90 + i : row.size,
    }));
    const { kept, rest } = await filter({ inputs: ['temp'], targets: ['size'], action: 'drop' }, rows);
    const outliers = rest.payload.filter(({ size }) => size > 90);
    assert.deepEqual(
      outliers.map(({ note }) => note.i),
      [7, 407, 807],
    );
    assert.ok(rest.payload.length < 12, `${rest.payload.length} rows went`);
    assert.deepEqual(
      kept.payload,
      rows.filter((_, i) => !rest.details.removed.some(({ index }) => index === i)),
    );
    assert.ok(rest.details.removed.every(({ reasons }) => reasons[0].code === 'rare-value'));
    assert.deepEqual([kept.topic, rest.topic, reasonCodes(rest)], ['log', 'log', ['rare-value']]);
  });

  it('learns from the rows that pass, names what leads to scrap, and screens live records', async () => {
    const rows = parts(1);
    const { kept, rest, report, node } = await filter({ pass: 'score >= 90', inputs: ['tool', 'feed', 'temp'] }, rows);
    assert.deepEqual(
      rest.payload,
      rows.filter(({ score }) => score < 90),
    );
    assert.deepEqual([report.rows.used, reasonCodes(rest)], [kept.payload.length, ['failed-condition']]);
    const [surest] = (await node({ command: 'rules' })).payload;
    assert.deepEqual([surest.when.toSorted(), surest.gives, surest.confidence], [['feed=0.3', 'tool=B'], 'scrap', 1]);
    assertClose(surest.lift, rows.length / rest.payload.length, 1e-9);

    const screen = async (changes) =>
      reasonCodes(await node({ payload: { tool: 'A', feed: '0.30', temp: 25, ...changes } }));
    assert.deepEqual(await screen({}), []);
    assert.deepEqual(await screen({ tool: 'B' }), ['scrap-rule']);
    assert.deepEqual(await screen({ tool: 'Z' }), ['rare-value']);
    assert.deepEqual(await screen({ temp: 61 }), ['rare-value']);
    assert.deepEqual(await screen({ score: 12 }), ['failed-condition']);
    assert.deepEqual((await node({ payload: { tool: 'B', feed: 0.3, temp: 25 } })).details.rules[0], surest);
  });

  it('finds no scrap rule in chance, and leaves serial numbers alone', async () => {
    for (const seed of [1, 2, 3, 4, 5]) {
      const { report } = await TrainedModel.train(
        'apriori-filter',
        parts(seed, () => false),
        { pass: 'score ≥ 90' },
      );
      assert.deepEqual([report.scrapRules, report.columns.map(({ name }) => name)], [[], ['tool', 'feed', 'temp']]);
    }
  });

  it('sets aside a row whose outcome is a gap', async () => {
    const rows = parts(1, () => false).map((row, i) => ({ ...row, result: i === 3 ? '' : 'ok' }));
    const { rest } = await filter({ pass: 'result = OK and temp < 99', targets: ['tool'] }, rows);
    assert.deepEqual([rest.payload, reasonCodes(rest)], [[rows[3]], ['unknown-outcome']]);
  });

  it('mines and filters baskets, as text or as lists', async () => {
    const lists = Array.from({ length: 12 }, (_, i) => (i === 0 ? ['1', '2', 'odd'] : ['1', '2']));
    const fromText = await filter({ items: 'alarms' }, `alarms\n${lists.map((list) => list.join(',')).join('\n')}\n`);
    assert.deepEqual(fromText.kept.payload[0], { alarms: '1,2' });
    const { kept, node } = await filter({ items: 'alarms' }, lists);
    assert.deepEqual(kept.payload[0], { alarms: ['1', '2'] });
    const { payload } = await node({ command: 'itemsets' });
    assert.deepEqual(
      payload,
      [['1'], ['2'], ['1', '2']].map((items) => ({ items, count: 12 })),
    );
    assert.deepEqual(
      [(await node({ payload: ['2', '1'] })).port, (await node({ payload: ['2', 'odd'] })).port],
      [1, 2],
    );
  });

  it('passes nothing on when every value is rare', async () => {
    const { kept, rest, report } = await filter({ method: 'paper', targets: ['size'] }, linearRows());
    assert.deepEqual([kept, report.learnable, rest.payload.length], [undefined, false, 120]);
    assert.match(rest.details.reasons[0].message, /Lower minSupport, or set bins/);
  });

  it('stops at its cap on wide rows, says what to change, and goes on working', async () => {
    const { node } = await deploy({ node: { type: 'apriori-filter', items: 'items', minCount: 1 } });
    const train = (width) =>
      node({ command: 'train', payload: Array(10).fill(Array.from({ length: width }, (_, i) => `item ${i}`)) });
    await assert.rejects(train(60), { code: 'too-large', message: /cap of \d+ itemsets.*minSupport/, sent: [] });
    assert.equal((await train(3)).payload.active, true);
  });

  it('refuses a condition that it cannot read', async () => {
    for (const pass of ['score', 'score >= high', 'process.exit()', '1 < score < 5']) {
      await assert.rejects(TrainedModel.train('apriori-filter', parts(1), { pass }), {
        code: 'bad-setting',
        message: /pass/,
      });
    }
  });

  it("feeds a compensate node, whose history stays whole though each run's first rows are removed", async () => {
    const log = warmUps(8).map((row) => (row.minute < 30 ? { ...row, size: 77, score: 50 } : { ...row, score: 99 }));
    const { sieve, model } = await deploy({
      sieve: { type: 'apriori-filter', command: 'filter', inputs: ['temp'], targets: ['size'], pass: 'score >= 90' },
      model: {
        type: 'compensate',
        command: 'train',
        inputs: ['temp'],
        targets: ['size'],
        group: 'run',
        time: 'minute',
        history: true,
      },
    });
    const kept = (await sieve.all({ payload: log })).find(({ port }) => port === 1);
    const report = (await model({ ...kept })).payload;
    assert.equal(report.rows.used, kept.payload.filter(({ size }) => size !== null).length);
    const { targets } = (await model({ command: 'evaluate', payload: warmUp({ run: 50 }) })).payload;
    assert.ok(targets[0].rmse < 0.5, `the error is ${targets[0].rmse}`);
  });
});
