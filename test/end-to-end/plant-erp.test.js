// The ERP's endpoint, asked over HTTP about simulated parts.
const assert = require('node:assert/strict');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { toCsv } = require('../../demo/lathe');
const { eventually } = require('../support/assertions');
const { freshFolder } = require('../support/folders');
const { trainInForm } = require('../support/form-training');
const { runExample } = require('../support/plant');
const { parts } = require('../support/routes');

describe('the flow erp-routes', () => {
  const past = parts(80);
  const { route, 'part no': _, ...part } = past[0];
  let flow;

  async function post(body, options) {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`${flow.url}/routes`, { method: 'POST', headers, body, ...options });
    return { code: response.status, ...(await response.json()) };
  }
  const ask = (body) => post(JSON.stringify(body));

  before(async () => (flow = await runExample('plant/erp-routes.json')));
  after(() => flow?.stop());

  it('answers 503 until it is trained, and then 200 with the route', async () => {
    const untrained = await ask(part);
    assert.deepEqual([untrained.code, untrained.reasons[0].code], [503, 'no-model']);
    const dataPath = join(freshFolder(), 'routes.csv');
    writeFileSync(dataPath, toCsv(past));
    await trainInForm(flow, 'plan', { dataPath, epochs: 2 });
    await eventually(async () => (await ask(part)).code !== 503, 'the model');
    const answer = await ask(part);
    assert.deepEqual([answer.code, answer.status, answer.reasons], [200, 'go', []]);
    assert.deepEqual(answer.route, route.split(' > '));
  });

  it('keeps to constraints', async () => {
    const answer = await ask({ ...part, constraints: { forbid: ['Oil'] } });
    assert.deepEqual([answer.route.includes('Oil'), answer.route.includes('Pack')], [false, true]);
  });

  it('answers 422 with a draft that needs a planner', async () => {
    const answer = await ask({ ...part, material: 'Inconel 718' });
    assert.deepEqual([answer.code, answer.status], [422, 'attention']);
    assert.match(answer.reasons[0].message, /inconel/i);
    assert.ok(answer.route.length > 10);
  });

  it('answers 400 to each kind of wrong request, and says why', async () => {
    const cases = [
      ['{"type": ', /not JSON/],
      ['', /JSON/],
      ...['null', '7', '"shaft"', '[]', JSON.stringify([part])].map((body) => [body, /one part/]),
      ['{}', /type/],
      ...[
        [{ material: undefined }, /material/],
        [{ length: 'long' }, /length/],
        [{ constraints: { require: ['Levitate'] } }, /Levitate/],
        [{ constraints: { require: ['Oil'], forbid: ['Oil'] } }, /Oil/],
        [{ constraints: 'none' }, /constraints/],
      ].map(([change, why]) => [JSON.stringify({ ...part, ...change }), why]),
    ];
    for (const [body, why] of cases) {
      const answer = await post(body);
      assert.deepEqual([answer.code, answer.status], [400, 'error'], body);
      assert.match(answer.reasons[0].message, why);
    }
  });

  it('gives each of many requests its own answer, though the ERP hangs up on others', async () => {
    const some = past.slice(0, 20);
    const hungUp = some.map((each) => post(JSON.stringify(each), { signal: AbortSignal.timeout(10) }).catch(() => {}));
    const answers = await Promise.all(some.map((each) => ask({ ...each, route: undefined })));
    await Promise.all(hungUp);
    assert.deepEqual(
      answers.map((answer) => answer.route.join(' > ')),
      some.map((each) => each.route),
    );
  });

  it('still has its model after a restart', async () => {
    await flow.stop();
    flow = await runExample('plant/erp-routes.json', { userDir: flow.userDir });
    assert.equal((await ask(part)).code, 200);
  });
});
