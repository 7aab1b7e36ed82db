// The paper's example, and simulated experiments whose best settings are known.
const assert = require('node:assert/strict');
const fc = require('fast-check');
const { TrainedModel } = require('../dist/lib');
const { engineSource } = require('../dist/lib/engine/select-engine');
const { seededRandom } = require('../dist/lib/random');
const { SettingsReader } = require('../dist/lib/settings');
const { mean, median } = require('../dist/lib/statistics');
const { naturalCuts } = require('../dist/lib/tasks/optimize-params/rules');
const { readOptimizeSettings } = require('../dist/lib/tasks/optimize-params/settings');
const { suggest } = require('../dist/lib/tasks/optimize-params/suggest');
const { assertClose, reasonCodes } = require('./support/assertions');
const { deploy, undeploy } = require('./support/flow');
const { turning, TURNING_RANGES, turningTrials, valley } = require('./support/trials');

const train = (rows, config) => TrainedModel.train('optimize-params', rows, config);
const codesOf = ({ reasons }) => reasons.map(({ code }) => code);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

describe("optimize-params on the paper's grinding trials", () => {
  const printed = [
    [125, 6, 0.01, 0.39],
    [125, 9.6, 0.02, 0.49],
    [125, 13.6, 0.03, 0.52],
    [125, 17.6, 0.01, 0.61],
    [170, 6, 0.02, 0.46],
    [170, 9.6, 0.03, 0.51],
    [170, 13.6, 0.02, 0.54],
    [170, 17.6, 0.03, 0.69],
    [200, 9.6, 0.01, 0.49],
    [200, 13.6, 0.02, 0.55],
    [200, 17.6, 0.01, 0.69],
    [200, 9.6, 0.02, 0.85],
  ].map(([nw, fa, ap, R]) => ({ nw, fa, ap, R }));
  // The last row contradicts the paper's own first rule.
  const rows = printed.slice(0, -1);
  const cuts = [
    { name: 'R', at: '0.3, 0.5, 0.7, 0.9' },
    { name: 'fa', at: [0, 10, 20, 30] },
  ];
  const paper = { targets: ['R'], method: 'paper', cuts };
  const near = (target, tolerance) => ({ goals: { R: { target, tolerance } } });

  it('has its gains and its rules', async () => {
    const [{ gains }] = (await train(printed, paper)).report.targets;
    assert.deepEqual(
      gains.map(({ setting, gain }) => `${setting} ${gain.toFixed(3)}`),
      ['fa 0.655', 'ap 0.313', 'nw 0.177'],
    );
    assert.deepEqual((await train(rows, paper)).report.targets[0].rules, [
      'If fa ≤ 10 and ap ≤ 0.025, R is 0.3 to 0.5 (4 of 4 trials).',
      'If fa ≤ 10 and ap > 0.025, R is 0.5 to 0.7 (1 of 1 trials).',
      'If fa > 10, R is 0.5 to 0.7 (6 of 6 trials).',
    ]);
    assert.deepEqual(naturalCuts(Float64Array.of(0.39, 0.46, 0.52, 0.69)), [0.4, 0.5, 0.6]);
  });

  it('finds 0.47 ± 0.002 by either method', async () => {
    for (const config of [paper, { targets: ['R'], method: 'paper' }, { targets: ['R'] }]) {
      const model = await train(rows, config);
      const { value, reasons, details } = await model.ask('recommend', near(0.47, 0.002));
      assert.deepEqual([reasons, value.length > 2], [[], true]);
      assert.match(details.note, /chance of only/);
      for (const { settings, predicted, rule } of value) {
        assertClose(predicted.R, 0.47, 0.002);
        assert.deepEqual((await model.predict(settings)).value, predicted);
        if (config === paper) assert.match(rule, /^If fa ≤ 10 and ap ≤ 0.025/);
      }
    }
  });

  it('refines its grid, and then regrows its tree, as the tolerance narrows', async () => {
    const model = await train(rows, paper);
    const taken = new Set();
    for (const tolerance of [1e-2, 1e-3, 1e-4, 3e-5, 1e-5, 3e-6, 1e-6]) {
      const { value, reasons, details } = await model.ask('recommend', near(0.4567, tolerance));
      if (reasons.length > 0) continue;
      assertClose(value[0].predicted.R, 0.4567, tolerance);
      taken.add(details.steps.at(-1));
    }
    assert.deepEqual([...taken], ['grid', 'refined', 'regrown']);
    assert.deepEqual(codesOf(await model.ask('recommend', near(0.1, 0.01))), ['infeasible']);
  });

  it('exports its network as ONNX', async () => {
    const { node } = await deploy({ node: { type: 'optimize-params', ...paper } });
    await node({ command: 'train', payload: rows });
    const { payload } = await node({ command: 'predict', payload: rows[4] });
    const network = await engineSource('auto', 1)().open((await node({ command: 'export' })).onnx);
    const [{ values }] = await network.run({ values: Float32Array.of(170, 6, 0.02), shape: [1, 3] });
    assertClose(values[0], payload.R, 1e-5);
    await undeploy();
  });
});

describe('optimize-params', () => {
  let flow;
  const ask = (payload, node = flow.open) => node({ payload });
  const fastest = { rate: 'maximise', Ra: { max: 0.8 } };
  const refuses = (promise, message) => assert.rejects(promise, { message, sent: [] });

  before(async () => {
    const node = { type: 'optimize-params', model: 'turning', targets: ['Ra', 'rate'] };
    flow = await deploy({
      open: node,
      limited: {
        ...node,
        goals: [{ name: 'Ra', max: '0.8' }],
        ranges: [{ name: 'speed', min: '120', max: '200', step: '20' }],
      },
      daring: { ...node, extrapolate: true },
      fresh: { type: 'optimize-params', ranges: TURNING_RANGES, goals: { Ra: 'minimise' } },
      grown: { type: 'optimize-params', targets: ['Ra', 'rate'] },
    });
    await flow.open({ command: 'train', payload: turningTrials() });
  });
  after(undeploy);

  it('finds the fastest cut that keeps a limit, with a margin, and says what stands behind it', async () => {
    const { port, payload, details } = await ask({ goals: fastest });
    const [{ settings, predicted, interval, chance, rule, nearest }] = payload;
    // The true optimum is a rate of 80.6, at a speed of 266 and full depth.
    const { Ra, rate } = turning(settings);
    assert.ok(port === 1 && Ra <= 0.8 && rate > 0.85 * 80.6, JSON.stringify(payload[0]));
    assert.ok(chance > 0.75 && interval.Ra[0] < predicted.Ra && predicted.Ra < interval.Ra[1]);
    assert.deepEqual(details.interval, interval);
    assert.match(rule, /^If .*feed.*, rate is /);
    assert.ok(turningTrials().some((row) => row.Ra === nearest.results.Ra && row.feed === nearest.settings.feed));
    assert.ok(payload.length === 5 && payload.every((each) => each.predicted.Ra <= 0.8));
  });

  it('puts an optimum on a bound inside it, and takes it back as data', async () => {
    const [{ settings }] = (await ask({ goals: { rate: 'maximise' } })).payload;
    assert.deepEqual(settings, { speed: 300, feed: 0.3, depth: 2 });
    assert.equal((await flow.open({ command: 'predict', payload: settings })).port, 1);
  });

  it('spreads trade-offs from end to end, and none beats another', async () => {
    const { payload } = await ask({ goals: { Ra: 'minimise', rate: 'maximise' }, count: 7 });
    const front = payload.map(({ predicted }) => predicted).sort((a, b) => a.Ra - b.Ra);
    assert.ok(front.length === 7 && front[0].rate < 20 && front[6].rate > 160);
    front.slice(1).forEach(({ rate }, i) => assert.ok(rate > front[i].rate && rate - front[i].rate < 60));
  });

  it('shows the nearest miss on output 2 when nothing meets the goals', async () => {
    const answers = await flow.open.all({ payload: { goals: { Ra: { max: 0.4 }, rate: { min: 150 } } } });
    assert.deepEqual([answers.length, answers[0].port, answers[0].payload.length], [1, 2, 1]);
    assert.match(answers[0].details.reasons[0].message, /No allowed settings meet the goals. The nearest miss has '/);
  });

  it('holds settings that would only just keep a limit', async () => {
    const [{ predicted }] = (await ask({ goals: { Ra: 'minimise' } })).payload;
    assert.deepEqual(reasonCodes(await ask({ goals: { Ra: { max: 1.005 * predicted.Ra } } })), ['marginal']);
  });

  it('keeps every range, step, list and limit on output 1', async () => {
    const share = fc.double({ min: 0, max: 1, noNaN: true });
    const property = fc.asyncProperty(
      share,
      share,
      share,
      fc.constantFrom(0.01, 0.025, 0.07),
      async (a, b, c, step) => {
        const [min, max] = [a, b].sort((x, y) => x - y).map((each) => 100 + 200 * each);
        const limit = 0.3 + 2 * c;
        const ranges = { speed: { min, max }, feed: { min: 0.06, step }, depth: [0.8, '1.5'] };
        const { port, payload } = await ask({ goals: { feed: 'maximise', Ra: { max: limit } }, ranges });
        for (const { settings, predicted, chance } of payload) {
          const steps = (settings.feed - 0.06) / step;
          assert.ok(settings.speed >= min && settings.speed <= max && [0.8, 1.5].includes(settings.depth));
          assert.ok(Math.abs(steps - Math.round(steps)) < 1e-9 && settings.feed <= 0.3);
          assert.equal(port, predicted.Ra <= limit && chance > 0.7999 ? 1 : 2);
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("lets a message narrow the form's goals and ranges, and never widen them", async () => {
    const wider = {
      goals: { rate: 'maximise', Ra: { max: 5 } },
      ranges: { speed: { min: 0, max: 900 } },
      extrapolate: true,
    };
    for (const [payload, speed] of [
      [wider, 200],
      [{ ...wider, ranges: { speed: { max: 170 } } }, 160],
    ]) {
      const [{ settings, predicted }] = (await ask(payload, flow.limited)).payload;
      assert.ok(settings.speed === speed && predicted.Ra <= 0.8);
    }
    assert.equal((await ask(Date.now(), flow.limited)).port, 1);
    await refuses(ask({ fixed: { speed: 250 } }, flow.limited), /No value of 'speed'.*not widen/);
    await refuses(ask({ goals: { Ra: { min: 1 } } }, flow.limited), /'Ra' ask for at least 1 and at most 0.8/);
  });

  it('stays where trials were, unless the form says otherwise', async () => {
    const request = { goals: { rate: 'maximise' }, ranges: { depth: { min: 1, max: 2.5 } } };
    const outcome = ({ port, payload: [{ settings, tested }] }) => [port, settings.depth > 2, tested];
    assert.deepEqual(outcome(await ask(request)), [1, false, true]);
    assert.deepEqual(outcome(await ask({ ...request, extrapolate: true })), [2, true, false]);
    assert.deepEqual(outcome(await ask(request, flow.daring)), [1, true, false]);
    assert.deepEqual(reasonCodes(await ask({ goals: fastest, fixed: { depth: 4 } })), ['out-of-range']);

    const random = seededRandom(1);
    const diagonal = times(40, (i) => ({ a: i / 39, b: i / 39 + 0.2 * random() })).map((row) => ({
      ...row,
      y: row.a - row.b,
    }));
    const model = await train(diagonal, { targets: ['y'] });
    const [{ settings }] = (await model.ask('recommend', { goals: { y: 'maximise' } })).value;
    assert.ok(settings.a - settings.b < 0.1);
    assert.deepEqual(codesOf(await model.predict({ a: 1, b: 0.2 })), ['untested']);
  });

  it('chooses among categories, and holds one that was never tried', async () => {
    const rows = ['carbide', 'cermet', 'cbn'].flatMap((tool, i) =>
      turningTrials(i).map((row) => ({ ...row, tool, Ra: row.Ra * [1, 0.7, 1.3][i] })),
    );
    const model = await train(rows, { targets: ['Ra', 'rate'] });
    const best = (more) => model.ask('recommend', { goals: fastest, ...more });
    assert.equal((await best()).value[0].settings.tool, 'cermet');
    assert.equal((await best({ ranges: { tool: ['cbn', 'carbide'] } })).value[0].settings.tool, 'carbide');
    const { value, reasons } = await best({ fixed: { tool: 'diamond' } });
    assert.deepEqual(
      [value[0].settings.tool, reasons[0].message],
      ['diamond', "'tool' is 'diamond', which training never saw."],
    );
  });

  it('comes near the optimum of 12 settings', async () => {
    const { trials, truth } = valley(12, 1);
    const rows = trials(120);
    const model = await train(rows, { targets: ['y'] });
    const [{ settings }] = (await model.ask('recommend', { goals: { y: 'minimise' } })).value;
    assert.ok(truth(settings) < Math.min(...rows.map(truth)) / 4);
  });

  it('aims at the middle of a region that is predicted at 0, not at any point of it', async () => {
    // No trial is near the bowl's lowest point, at which it would be -0.05.
    const bowl = ({ x0, x1 }) => (x0 - 0.4) ** 2 + (x1 - 0.6) ** 2 - 0.05;
    const rows = valley(2, 1)
      .trials(60)
      .map((row) => ({ ...row, y: bowl(row) }))
      .filter(({ y }) => y > 0);
    const model = await train(rows, { targets: ['y'] });
    const { value } = await model.ask('recommend', { goals: { y: 'minimise' }, extrapolate: true });
    assert.equal(value[0].predicted.y, 0);
    assertClose(bowl(value[0].settings), -0.05, 0.002);
  });

  it('hits three narrow bands at once', async () => {
    const [first, second, third] = [1, 2, 3].map((seed) => valley(12, seed));
    const rows = first.trials(120).map((row) => ({ ...row, a: second.truth(row), b: third.truth(row) }));
    const model = await train(rows, { targets: ['y', 'a', 'b'] });
    const { value: reachable } = await model.predict(rows[3]);
    const goals = Object.fromEntries(
      Object.entries(reachable).map(([name, value]) => [name, { target: 1.02 * value, tolerance: 0.001 }]),
    );
    const answer = await model.ask('recommend', { goals });
    assert.deepEqual(codesOf(answer), []);
    for (const name in goals) assertClose(answer.value[0].predicted[name], goals[name].target, 0.001);
  });

  it('gives intervals that hold about 9 results in 10', async () => {
    const shares = [];
    for (let seed = 1; seed <= 10; seed++) {
      const { trials } = valley(4, seed);
      const model = await train(trials(40), { targets: ['y'] });
      shares.push((await model.evaluate(trials(200))).targets[0].coverage);
    }
    assertClose(mean(shares), 0.9, 0.06);
  });

  it('suggests trials that get near the optimum in under half as many as random ones', async () => {
    const needed = async (next, { run, truth }) => {
      const rows = [];
      while (rows.every((row) => truth(row) > 0.03)) rows.push(...(await next(rows)).map(run));
      return rows.length;
    };
    const counts = { guided: [], random: [] };
    for (let seed = 0; seed < 9; seed++) {
      const test = valley(4, seed);
      const ranges = Object.fromEntries(test.names.map((name) => [name, { min: 0, max: 1 }]));
      const settings = readOptimizeSettings(new SettingsReader({ ranges, goals: { y: 'minimise' }, seed }));
      counts.guided.push(
        await needed(async (rows) => (await suggest(rows, {}, settings)).value.map((each) => each.settings), test),
      );
      counts.random.push(await needed(() => [test.anywhere()], test));
    }
    assert.ok(
      2 * median(counts.guided) < median(counts.random) && 2 * mean(counts.guided) < mean(counts.random),
      JSON.stringify(counts),
    );
  });

  it('goes from no data to a recommendation by suggest, learn and train', async () => {
    const runTrials = async () => {
      const { port, payload, details } = await flow.fresh({ command: 'suggest' });
      for (const trial of payload)
        await flow.fresh({ command: 'learn', payload: { ...trial, Ra: turning(trial.settings).Ra } });
      return [port, details.basis, new Set(payload.map(({ settings }) => JSON.stringify(settings))).size];
    };
    assert.deepEqual(
      [await runTrials(), await runTrials(), await runTrials()],
      [
        [3, 'design', 8],
        [3, 'model', 3],
        [3, 'model', 3],
      ],
    );
    await flow.fresh({ command: 'train' });
    const { port, payload } = await flow.fresh({});
    assert.ok(port === 1 && turning(payload[0].settings).Ra < 0.3, JSON.stringify(payload[0]));
    await refuses(flow.fresh({ command: 'learn', payload: { speed: 200, feed: 0.1, depth: 1 } }), /no value for 'Ra'/);
  });

  it('adds learned trials to those of the table, once', async () => {
    const [first, ...others] = turningTrials();
    await flow.grown({ command: 'train', payload: others });
    await flow.grown({ command: 'learn', payload: first });
    for (let again = 0; again < 2; again++)
      assert.equal((await flow.grown({ command: 'train' })).payload.rows.used, 27);
  });

  it('is not fooled by noise, however often its rows repeat', async () => {
    const random = seededRandom(2);
    const noise = times(20, () => ({ a: random(), b: random(), y: random() }));
    const model = await train([...noise, ...noise, ...noise], { targets: ['y'] });
    assert.deepEqual(
      [model.report.learnable, codesOf(await model.ask('recommend', { goals: { y: 'minimise' } }))],
      [false, ['not-learnable']],
    );
  });

  it('takes a constant setting, a row number and gaps', async () => {
    const rows = turningTrials().map((row, i) => ({ No: i + 1, ...row, coolant: 5, Ra: i === 3 ? null : row.Ra }));
    for (const method of ['auto', 'paper']) {
      const model = await train(rows, { targets: ['Ra', 'rate'], method });
      const [{ settings, interval }] = (await model.ask('recommend', { goals: fastest })).value;
      assert.deepEqual([Object.keys(settings), settings.coolant], [['speed', 'feed', 'depth', 'coolant'], 5]);
      assert.ok(Object.values(interval).flat().every(Number.isFinite));
    }
  });

  it('names what is wrong with a table or a request', async () => {
    const rows = turningTrials();
    await refuses(
      flow.open({ command: 'train', payload: [...rows.slice(0, 3), ...rows.slice(0, 3)] }),
      /3 different settings/,
    );
    await refuses(
      flow.open({ command: 'train', payload: rows.map((row) => ({ ...row, Ra: 0.1 })) }),
      /'Ra' is the same/,
    );
    for (const [payload, message] of [
      [{}, /no goal/],
      [{ goals: { Rz: 'minimise' } }, /'Rz', which is none of 'Ra'/],
      [{ goals: { Ra: 'smallest' } }, /goal for 'Ra' must be 'minimise'.*'smallest'/],
      [{ goals: { Ra: { maximum: 1 } } }, /goal for 'Ra' has 'maximum'/],
      [{ goals: { Ra: { max: null } } }, /goal for 'Ra'/],
      [{ goals: { Ra: { min: 2, max: 1 } } }, /max in the goal for 'Ra' must be a number of at least 2/],
      [{ goals: fastest, ranges: { feed: { min: 0.2, max: 0.1 } } }, /max in the range for 'feed'/],
      [{ goals: fastest, ranges: { feed: [] } }, /range for 'feed'/],
      [{ goals: fastest, fixed: { fed: 0.1 } }, /no setting 'fed'/],
      [{ goals: fastest, fixed: { feed: 'fast' } }, /'feed' must be a number/],
      [{ goals: fastest, fixed: { feed: '' } }, /fixed value of 'feed'/],
      [{ speed: 200 }, /request has 'speed'/],
    ]) {
      await refuses(ask(payload), message);
    }
  });
});
