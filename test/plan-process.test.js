// Planning, on simulated parts whose routes follow known rules.
const assert = require('node:assert/strict');
const fc = require('fast-check');
const { TrainedModel } = require('../dist/lib');
const { mean } = require('../dist/lib/statistics');
const { carryOver } = require('../dist/lib/tasks/plan-process/corrections');
const { assertClose, reasonCodes } = require('./support/assertions');
const { deploy, undeploy } = require('./support/flow');
const { parts, routeOf } = require('./support/routes');

describe("plan-process at the paper's size", function () {
  this.timeout(180_000);
  const past = parts(2360, { slips: 0.1 });
  const fresh = parts(100, { seed: 2 });
  const shaft = { type: 'shaft', material: 'C45 steel', code: 'in house', length: 200, requirements: 'thread M12' };
  let flow, report;
  const plan = (payload, constraints, node = flow.planner) => node({ payload, constraints });
  const routeFor = async (...given) => (await plan(...given)).payload.route;

  before(async () => {
    const node = { type: 'plan-process', model: 'routes', epochs: 2 };
    flow = await deploy({
      planner: node,
      other: node,
      strict: { ...node, forbid: ['Oil'], precede: [{ before: 'Pack', after: 'Wash' }] },
    });
    report = (await flow.planner({ command: 'train', payload: past })).payload;
  });
  after(undeploy);

  it('reports each candidate, and finds the attributes', () => {
    assertClose(mean(past.map(({ route }) => route.split('>').length)), 27, 2);
    const scores = Object.fromEntries(report.candidates.map(({ name, similarity }) => [name, similarity]));
    assert.ok(
      scores.blend > 0.95 && scores.network > scores.retrieval && scores.retrieval > scores.commonest + 0.3,
      JSON.stringify(scores),
    );
    assert.deepEqual(
      report.attributes.map(({ name, type }) => `${name} ${type}`),
      ['type text', 'material text', 'code text', 'length number', 'requirements text'],
    );
    assert.ok(report.candidates.every(({ bleu, exact }) => bleu.length === 4 && bleu[3] <= bleu[0] && exact <= 1));
  });

  it('brings in the operations of a requirement, and of a size, for parts that it never saw', async () => {
    let right = 0;
    for (const part of fresh) {
      const without = part.requirements.replace(/(; )?anodised/, '') || 'urgent';
      const [plain, anodised] = [
        await routeFor({ ...part, requirements: without, length: 100 }),
        await routeFor({ ...part, requirements: `anodised; ${without}`, length: 900 }),
      ];
      right +=
        anodised.join().includes('Degrease,Anodise,Seal') &&
        anodised.includes('Straighten') &&
        !/Anodise|Straighten/.test(plain.join());
    }
    assert.ok(right >= 95, `${right} of 100`);
  });

  it('answers with confidences, alternatives and similar parts, however the part is typed', async () => {
    const { port, payload, details } = await plan(shaft);
    assert.deepEqual([port, payload.route], [1, routeOf(shaft)]);
    assert.ok(payload.confidence > 0.9 && payload.confidence <= 1);
    assert.deepEqual(
      details.steps.map(({ operation }) => operation),
      payload.route,
    );
    assert.ok(
      details.alternatives.length > 0 &&
        details.alternatives.every(({ confidence }) => confidence < payload.confidence),
    );
    assert.equal(details.similar[0].attributes.type, 'shaft');
    assert.deepEqual(
      details.similar[0].route.join(' > '),
      past.find((part) => part['part no'] === details.similar[0].part).route,
    );
    assert.deepEqual(
      (await plan({ ...shaft, type: ' SHAFT', length: '200', requirements: 'Thread  Ｍ12' })).payload,
      payload,
    );
  });

  it('gives a part that was made before its own route', async () => {
    const slipped = past.filter((part) => part.route !== routeOf(part).join(' > ')).slice(0, 10);
    for (const part of slipped) assert.equal((await routeFor(part)).join(' > '), part.route);
  });

  it('holds a part unlike any seen, naming the attribute, and still drafts it', async () => {
    for (const [change, code, message] of [
      [{ material: 'Inconel 718' }, 'unseen-category', /'material' is 'Inconel 718'/],
      [{ requirements: 'thread M12; nitrided' }, 'unfamiliar', /'requirements' has 'nitrided'/],
      [{ length: 5000 }, 'out-of-range', /'length' is 5000/],
      [{ material: '' }, 'missing-input', /'material'/],
    ]) {
      const answer = await plan({ ...shaft, ...change });
      assert.deepEqual([answer.port, reasonCodes(answer), answer.payload.route.at(-1)], [2, [code], 'Store']);
      assert.match(answer.details.reasons[0].message, message);
    }
    assert.equal((await plan({ ...shaft, requirements: '' })).port, 1);
  });

  it('puts a required operation where past routes have it', async () => {
    const expected = routeOf({ ...shaft, requirements: 'thread M12; balanced' });
    assert.deepEqual(await routeFor(shaft, { require: 'balance' }), expected);
    assert.deepEqual(await routeFor({ ...shaft, constraints: { require: ['Balance'] } }), expected);
  });

  it('keeps the rest of a route when an unusual step is put first', async () => {
    const others = routeOf(shaft).filter((name) => name !== 'Wash');
    assert.deepEqual(await routeFor(shaft, { first: ['Wash'] }), ['Wash', ...others]);
  });

  it('never returns a route that breaks a constraint', async () => {
    const names = (maxLength) => fc.uniqueArray(fc.constantFrom(...report.operations), { maxLength });
    const inRoute = fc.uniqueArray(fc.constantFrom(...routeOf(shaft), 'Anodise', 'Hob'), {
      minLength: 2,
      maxLength: 2,
    });
    const constraints = fc.record({
      first: names(3),
      require: names(4),
      forbid: names(8),
      precede: fc.array(inRoute, { maxLength: 5 }),
    });
    let answered = 0;
    const keeps = fc.asyncProperty(constraints, async (given) => {
      const answer = await plan(shaft, given).catch((error) => assert.match(error.message, /contradict/));
      if (!answer) return;
      answered++;
      for (const { route } of [answer.payload, ...answer.details.alternatives]) {
        assert.deepEqual(route.slice(0, given.first.length), given.first);
        assert.ok(
          given.require.every((name) => route.includes(name)) && !given.forbid.some((name) => route.includes(name)),
        );
        for (const [a, b] of given.precede) assert.ok(!route.includes(b) || route.lastIndexOf(a) < route.indexOf(b));
        const once = route.filter((name) => name !== 'Inspect');
        assert.ok(new Set(once).size === once.length && route.length <= once.length + 2);
      }
    });
    await fc.assert(keeps, { seed: 1, numRuns: 200 });
    assert.ok(answered > 100);
  });

  it("keeps the form's constraints beside a message's", async () => {
    const route = await routeFor(shaft, { forbid: ['Store'] }, flow.strict);
    assert.deepEqual(route, [...routeOf(shaft).slice(0, -6), 'Pack', 'Wash', 'Final inspection', 'Weigh']);
    await assert.rejects(plan(shaft, { require: ['Oil'] }, flow.strict), /'Oil' is forbidden, and also required/);
  });

  it('names contradictions, unknown operations, missing attributes and empty routes', async () => {
    for (const [constraints, message] of [
      [{ first: ['Saw'], forbid: ['saw'] }, /'Saw' is forbidden, and also among the first/],
      [{ precede: [['Saw', 'Face', 'Pack'], { before: 'Pack', after: 'Saw' }] }, /circle through .*'Pack'/],
      [{ first: ['Face'], require: ['Saw'], precede: ['Saw', 'Face'] }, /'Saw' must precede 'Face'/],
      [{ forbid: ['Sawing'] }, /'Sawing', which is in no past route/],
      [{ required: ['Saw'] }, /'required' is none of/],
      [{ forbid: report.operations }, /forbid every operation/],
    ]) {
      await assert.rejects(plan(shaft, constraints), { code: 'bad-value', message, sent: [] });
    }
    const { requirements: needs, ...rest } = shaft;
    await assert.rejects(plan({ ...rest, needs }), { code: 'bad-record', message: /lacks 'requirements'.*'needs'/ });
    for (const route of ['', [], ' > ', undefined])
      await assert.rejects(flow.planner({ command: 'learn', payload: { ...shaft, route } }), /route is empty/);
  });

  it('takes a correction at once, for similar parts alone, on every node and after a restart', async () => {
    const withPeening = (part) => routeOf(part).flatMap((name) => (name === 'Deburr' ? [name, 'Shot peen'] : name));
    const { payload } = await flow.planner({
      command: 'learn',
      payload: { ...shaft, route: withPeening(shaft).join(' > ') },
    });
    assert.deepEqual(payload.learned.newOperations, ['Shot peen']);
    assert.deepEqual((await plan(shaft, undefined, flow.other)).payload, { route: withPeening(shaft), confidence: 1 });
    const similar = { ...shaft, length: 220, requirements: 'urgent; thread M12' };
    assert.deepEqual(await routeFor(similar), withPeening(similar));
    assert.deepEqual(await routeFor({ ...shaft, type: 'housing' }), routeOf({ ...shaft, type: 'housing' }));
    assert.deepEqual(await routeFor(shaft, { forbid: 'Shot peen' }), routeOf(shaft));

    const nitrided = { ...shaft, type: 'gear', requirements: 'thread M12; nitrided' };
    await flow.planner({ command: 'learn', payload: { ...nitrided, route: [...routeOf(nitrided), 'Nitride'] } });
    const answer = await plan({ ...nitrided, length: 210 });
    assert.deepEqual([answer.port, answer.payload.route.at(-1)], [1, 'Nitride']);
    assert.equal((await routeFor({ ...shaft, type: 'gear' })).at(-1), 'Store');

    flow = await deploy({ planner: { type: 'plan-process', model: 'routes' } }, { folder: flow.folder });
    assert.deepEqual(await routeFor(similar), withPeening(similar));
  });
});

describe('plan-process on few routes', () => {
  const train = (rows, config) => TrainedModel.train('plan-process', rows, { epochs: 20, ...config });

  it('carries changes over to another draft', () => {
    assert.equal(carryOver('abcde', 'aXcdeY', 'abcZde'), 'aXcZdeY');
    assert.equal(carryOver('abc', 'abXc', 'abXc'), 'abXc');
    const route = fc.string({ unit: fc.constantFrom(...'abcd') });
    fc.assert(
      fc.property(route, route, (base, corrected) => carryOver(base, corrected, base) === corrected),
      { seed: 1 },
    );
  });

  it('keeps an inspection after every step, in Chinese', async () => {
    const kinds = {
      传动轴: '下料 粗车 精车 铣键槽',
      齿轮: '锻造 粗车 滚齿',
      法兰盘: '下料 粗车 钻孔',
      箱体: '铸造 粗铣 镗孔 钻孔 攻丝',
    };
    const finishes = { 表面发黑: ['发黑'], 表面镀铬: ['磨削', '镀铬'], 去除毛刺: [] };
    const stepsOf = (kind, finish) =>
      [...kinds[kind].split(' '), ...finishes[finish]].flatMap((name) => [name, '检验']);
    const rows = Object.keys(kinds).flatMap((kind) =>
      Object.keys(finishes).flatMap((finish) =>
        ['45', '40Cr', 'Q235', '304'].map((材料) => ({
          名称: kind,
          材料,
          要求: finish,
          工艺路线: stepsOf(kind, finish).join('、'),
        })),
      ),
    );
    const model = await train(rows.slice(1));
    assert.deepEqual((await model.predict(rows[0])).value.route, stepsOf('传动轴', '表面发黑'));
    for (const constraints of [{ forbid: ['粗车'] }, { require: ['钻孔'] }]) {
      const { route } = (await model.predict({ ...rows[0], constraints })).value;
      assert.ok(route.length % 2 === 0 && route.every((name, i) => (name === '检验') === (i % 2 === 1)), route.join());
    }
  });

  it('is not fooled by routes that have nothing to do with the parts', async () => {
    const others = parts(60, { seed: 5 });
    const model = await train(
      parts(60).map((part, i) => ({ ...part, route: others[i].route })),
      { epochs: 1 },
    );
    assert.equal(model.report.learnable, false);
    assert.deepEqual((await model.predict(others[0])).reasons[0].code, 'not-learnable');
  });
});
