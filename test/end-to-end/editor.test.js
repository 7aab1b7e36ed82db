// The examples and forms, in a real Node-RED and Chromium.
const assert = require('node:assert/strict');
const { readdirSync } = require('node:fs');
const { join } = require('node:path');
const { startNodeRed } = require('../../demo/node-red');
const { name: PACKAGE, 'node-red': manifest } = require('../../package.json');
const { eventually } = require('../support/assertions');
const { Editor, needsChromium, openPage } = require('../support/browser');
const { freshFolder } = require('../support/folders');

const examples = readdirSync(join(__dirname, '../../examples/lessons')).flatMap((file) =>
  require(`../../examples/lessons/${file}`),
);
const handWritten = {
  id: 'hand',
  type: 'compensate',
  z: examples[0].id,
  x: 200,
  y: 420,
  inputs: ['a, left', 'b'],
  targets: ['c'],
  meaning: 'error',
};

const wishes = {
  id: 'wishes',
  type: 'optimize-params',
  z: examples[0].id,
  x: 400,
  y: 420,
  goals: { Ra: { max: 0.8 }, rate: 'maximise' },
  ranges: { tool: ['A', 'B'] },
  fixed: { depth: 1 },
};

describe('in the editor', () => {
  let nodeRed, page, problems, close, editor;

  before(needsChromium);
  before(async () => {
    nodeRed = await startNodeRed({ userDir: freshFolder(), flows: [...examples, handWritten, wishes] });
    ({ page, problems, close } = await openPage(nodeRed.url));
    editor = await new Editor(page).ready();
  });

  after(async () => {
    await close?.();
    await nodeRed?.stop();
  });

  const idOf = (name, type) => examples.find((node) => node.name === name && node.type === type).id;
  const click = (name) => fetch(`${nodeRed.url}/inject/${idOf(name, 'inject')}`, { method: 'POST' });
  const shown = (name, pattern) =>
    eventually(
      async () => pattern.exec(await page.evaluate((id) => RED.nodes.node(id).status?.text, idOf(name, 'debug'))),
      `${name} to show ${pattern}`,
    );
  const saved = (id) => editor.saved(id);

  async function edit(id, whileOpen = () => {}) {
    await editor.open(id);
    await whileOpen();
    await editor.done();
  }

  it('every node has help, an icon and a valid example', async () => {
    for (const type of Object.keys(manifest.nodes)) {
      assert.match(await page.evaluate((name) => RED.nodes.getNodeHelp(name), type), /<h3>Details<\/h3>/);
      const { id, x } = examples.find((node) => node.type === type);
      assert.equal(await page.evaluate((nodeId) => RED.nodes.node(nodeId).valid, id), true);
      if (x)
        assert.match(await (await fetch(`${nodeRed.url}/icons/${PACKAGE}/${type}.svg`)).text(), /viewBox="0 0 40 60"/);
    }
  });

  it('the filter example shows a far smaller error with the filter', async () => {
    await click('compare');
    const [filtered, raw] = [await shown('with the filter', /^[\d.]+/), await shown('without the filter', /^[\d.]+/)];
    assert.ok(Number(filtered) < Number(raw) / 3, `${filtered} against ${raw}`);
    const evaluator = idOf('evaluate', 'compensate');
    assert.match(await page.evaluate((id) => RED.nodes.node(id).status.text, evaluator), /^version 1/);
  });

  it('the compensate example trains, steps and holds', async () => {
    await click('train');
    await shown('report', /^Typical error/);
    await click('warming');
    await shown('offset for the PLC', /^-5 µm/);
    await click('sensor unplugged');
    await shown('held', /^'spindle' is 3276.7/);
  });

  it('the registers example converts, and catches an overflow', async () => {
    await click('offset -1.0 µm');
    await shown('words', /^\[65526,16820,0]/);
    await shown('values', /^{"offset":-1,/);
    await click('offset too large');
    await shown('refused', /3536/);
  });

  it('the inspection example trains, passes, fails and doubts', async () => {
    await click('train on 40 good parts');
    await shown('inspection report', /^It stops/);
    await click('a good part');
    await shown('passed', /^pass/);
    await click('a scratched part');
    await shown('stopped', /^The score [\d.]+ is above/);
    await click('the light is off');
    await shown('stopped', /^The picture is too dark/);
  });

  it('the diagnosis example trains, and tells health, a fault and a dead sensor apart', async () => {
    await click('train on 12 recordings');
    await shown('diagnosis report', /^It names 100%/);
    await click('a bad bearing');
    await shown('needs attention', /like 'bearing'|those of 'b/);
    await click('a dead sensor');
    await shown('needs attention', /^'vibration' is flat/);
    // Its noise is not seeded, and a healthy window is flagged now and then.
    for (let window = 0; window < 3; window++) await click('a healthy spindle');
    await shown('healthy', /^normal/);
  });

  it('the planning example drafts, obeys, doubts and takes a correction', async () => {
    await click('train on past routes');
    await shown('route report', /^A draft has/);
    await click('an anodised bracket');
    await shown('draft', /^Saw > Mill > Drill/);
    await click('the same, without the saw');
    await shown('draft', /^Cast > Mill/);
    await click('a titanium bracket');
    await shown('ask a planner', /^'material' is 'titanium'/);
    await click('correct the route');
    await click('an anodised bracket');
    await shown('draft', /^Waterjet > Mill/);
  });

  it('the optimising example finds settings, and says when there are none', async () => {
    await click('train on the trials');
    await shown('trial report', /^Typical error/);
    await click('fastest with Ra under 0.8');
    await shown('best settings', /^speed 2[4-8]0, feed 0\.1/);
    await click('Ra under 0.1');
    await shown('no answer', /^No allowed settings/);
  });

  it('the green example picks the greenest recommendation', async () => {
    await click('train both');
    await Promise.all([shown('green report', /^Of 27 processes/), shown('turning report', /^Typical error/)]);
    await click('pick the greenest');
    await shown('greenest', /^(excellent|good) \d\d: {"speed"/);
  });

  it('the optimising form keeps the goals of a flow written by hand', async () => {
    await edit('wishes');
    const { goals, ranges, fixed, command } = await saved('wishes');
    assert.deepEqual(goals, [
      { name: 'Ra', max: '0.8' },
      { name: 'rate', aim: 'maximise' },
    ]);
    assert.deepEqual([ranges, fixed, command], [[{ name: 'tool', values: 'A,B' }], { depth: 1 }, 'recommend']);
  });

  it('the yield example raises an alarm and recovers', async () => {
    await click('30 parts, half rejected');
    await shown('alarm', /^\d+ of \d+ rejected/);
    await click('50 good parts');
    await shown('recovered', /^5 of 50/);
  });

  it('the inspection form saves regions', async () => {
    const id = idOf('inspect', 'inspect-image');
    await edit(id, async () => {
      await page.click('.machining-form .red-ui-editableList-addButton');
      await page.selectOption('[data-name=action]', 'ignore');
      await page.fill('[data-name=height]', '10');
    });
    const { regions, frozenCheck } = await saved(id);
    assert.deepEqual([regions, frozenCheck], [[{ action: 'ignore', height: '10' }], true]);
  });

  it('opening and saving a form keeps what a flow said, and what it left unsaid', async () => {
    await edit('hand');
    const { inputColumns, inputs, targets, scaling, shadow, method } = await saved('hand');
    assert.deepEqual(
      [inputColumns, inputs, targets, scaling, shadow, method],
      [['a, left', 'b'], 1, ['c'], true, false, 'auto'],
    );
    const { id, registers } = examples.find(({ type }) => type === 'plc-registers');
    await edit(id);
    assert.deepEqual((await saved(id)).registers, [{ ...registers[0], scale: '0.1' }, registers[1]]);
    for (const other of ['apriori-filter', 'diagnose-fault', 'plan-process', 'green-score', 'yield-watch'])
      await edit(examples.find(({ type }) => type === other).id);
  });

  it('the form saves lists and limits per target, and insists on the meaning', async () => {
    await edit('hand', async () => {
      await page.click('summary:text-is("Type the column names instead")');
      await page.fill('#machining-targets', 'X， Z');
      await page.selectOption('#node-input-meaning', '');
      await editor.tab('settings');
      await page.click('summary:text-is("Limits")');
      await page.click('.machining-form .red-ui-editableList-addButton');
      await page.fill('[data-name=target]', 'Z');
      await page.fill('[data-name=maxStep]', '2');
    });
    const { targets, offsets } = await saved('hand');
    assert.deepEqual([targets, offsets], [['X', 'Z'], [{ target: 'Z', maxStep: '2' }]]);
    assert.deepEqual(await page.evaluate(() => RED.nodes.node('hand').validationErrors), ['meaning']);
  });

  it('logs no error', () => assert.deepEqual(problems, []));
});
