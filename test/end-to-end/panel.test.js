// Each learning node from the palette to an answer, in Chromium, on both releases of Node-RED.
const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { toCsv } = require('../../demo/lathe');
const { startNodeRed } = require('../../demo/node-red');
const { samplesOf, spindle } = require('../../demo/spindle');
const { eventually } = require('../support/assertions');
const { Editor, needsChromium, openPage } = require('../support/browser');
const { linearRows } = require('../support/data');
const { freshFolder } = require('../support/folders');
const { asFile, SHOP_FILES } = require('../support/shop-files');

const CASES = {
  'apriori-filter': {
    fillIn: ({ page }) => page.fill('#node-input-pass', 'score >= 90'),
    verdict: /It found \d+ rules in 452 rows/,
    async look({ form }) {
      const rules = form.locator('.machining-rules').last();
      await rules.getByRole('button', { name: 'Rows' }).click();
      const counts = (await rules.locator('td:nth-child(3)').allTextContents()).map(Number);
      assert.ok(counts[0] > counts.at(-1));
      assert.deepEqual(
        counts,
        counts.toSorted((a, b) => b - a),
      );
      assert.doesNotMatch(await form.locator('.machining-rules').first().textContent(), /score=/);
    },
    answer: /Output 2.*is rare/,
  },
  compensate: {
    fillIn: ({ page }) => page.selectOption('#node-input-meaning', 'error'),
    verdict: /size: typical error [\d.]+; 29.8 without compensation/,
    look: async ({ form }) => assert.match(await form.locator('.machining-figures td').nth(1).textContent(), /^-7\d/),
    answer: /Output 1/,
    saves: { targets: ['size'], time: 'minute', group: 'shift', inputColumns: ['spindle', 'bed', 'room', 'score'] },
  },
  'inspect-image': {
    chooser: 'Choose a folder',
    async fillIn({ page }) {
      await page.locator('.machining-sheet').scrollIntoViewIfNeeded();
      const { x, y, width, height } = await page.locator('.machining-sheet').boundingBox();
      await page.mouse.move(x + 0.05 * width, y + 0.2 * height);
      await page.mouse.down();
      await page.mouse.move(x + 0.95 * width, y + 0.8 * height);
      await page.mouse.up();
    },
    verdict: /It passes 0% of 8 defective parts/,
    async look(editor) {
      assert.equal(await editor.form.locator('.machining-report img').count(), 6);
      await editor.form.getByRole('slider').press('End');
      await editor.shows('It passes 100% of 8');
    },
    file: (folder) => join(folder, 'scratch/31.jpg'),
    answer: /Output 2.*fail/,
    saves: { regions: [{ action: 'inspect', x: '5', y: '20', width: '90', height: '60' }] },
  },
  'diagnose-fault': {
    verdict: /It names 100% rightly/,
    look: async ({ form }) => assert.match(await form.locator('.machining-matrix').textContent(), /bearing01240/),
    file: () => asFile('now.csv', samplesOf(spindle({ seed: 7 })(256, 'unbalance'))),
    answer: /Output 2.*labelunbalance/,
    saves: { label: 'label', group: 'run' },
  },
  'plan-process': {
    verdict: /A draft has 9[\d.]+% of its steps right/,
    look: async ({ form }) => assert.ok((await form.locator('.machining-routes mark').count()) > 0),
    answer: /Output 1.*1\. Issue material/,
  },
  'optimize-params': {
    async fillIn({ page }) {
      await page.click('#machining-page-train .red-ui-editableList-addButton');
      await page.fill('#machining-goals [data-name=name]', 'Ra');
      await page.selectOption('[data-name=aim]', 'minimise');
    },
    verdict: /Ra: typical error 0\.03/,
    look: (editor) => editor.shows('Ra over feed and speed'),
    ask: 'Recommend for the goals',
    answer: /Output 1.*rate2[12]\d/,
  },
  'green-score': {
    fillIn: ({ page }) => page.locator('[data-name=direction]').last().selectOption('higher'),
    verdict: /Of 45 processes/,
    look: async ({ form }) => assert.equal(await form.locator('canvas').count(), 2),
    answer: /Output 1.*excellent/,
  },
};

for (const runtime of ['node-red', 'node-red-4']) {
  describe(`the panel in Node-RED ${require(`${runtime}/package.json`).version}`, function () {
    this.timeout(180_000);
    let nodeRed, page, problems, close, editor;

    before(needsChromium);
    before(async () => {
      nodeRed = await startNodeRed({
        userDir: freshFolder(),
        flows: [{ id: 'tab', type: 'tab', label: 'Flow' }],
        runtime,
      });
      ({ page, problems, close } = await openPage(nodeRed.url));
      editor = await new Editor(page).ready();
    });
    after(async () => {
      await close?.();
      await nodeRed?.stop();
    });
    afterEach(() => assert.deepEqual(problems.splice(0), []));

    const text = (selector) => page.locator(selector).textContent();
    const confirm = (name) => page.locator('dialog[open]').getByRole('button', { name }).click();
    const ids = {};

    Object.entries(CASES).forEach(
      ([type, { chooser = 'Choose a file', ask = 'Answer', saves = {}, ...own }], place) => {
        it(`takes ${type} from the palette to an answer`, async () => {
          const data = await SHOP_FILES[type]();
          const id = (ids[type] = await editor.drag(type, place));
          await editor.choose(chooser, data);
          await editor.button('Remove the upload').waitFor();
          await own.fillIn?.(editor);
          await editor.button('Train').click();
          await editor.shows('It has learned from this data');
          assert.match(await text('.machining-report'), own.verdict);
          await own.look(editor);

          await editor.tab('try');
          await (own.file ? editor.choose('Choose a file', own.file(data)) : editor.button(ask).click());
          await editor.shows(/^Output \d/);
          assert.match(await text('.machining-answer'), own.answer);
          await editor.done();
          assert.partialDeepStrictEqual(await editor.saved(id), saves);
          await editor.deploy();
          await eventually(
            async () => (await editor.status(id))?.startsWith('version 1'),
            'the deployed node to have its model',
          );
        });
      },
    );

    it('trains on when the form closes, and keeps, compares, switches and moves versions', async () => {
      await editor.open(ids.compensate);
      await editor.form.getByLabel('score: Input').uncheck();
      await editor.button('Train').click();
      await editor.shows('It goes on if you close this form');
      await editor.done();
      await eventually(async () => (await editor.status(ids.compensate)) === 'trained version 2', 'the training');

      await editor.open(ids.compensate);
      await editor.tab('versions');
      const rows = editor.form.locator('.machining-versions tbody tr');
      assert.match(await rows.last().textContent(), /^1.*active/, 'a deployed node keeps its model');
      for (const version of [1, 2]) await editor.form.getByLabel(`Compare ${version}`).check();
      await editor.shows('Version 2');
      const downloaded = page.waitForEvent('download');
      await rows.last().getByText('Download').click();
      const model = await (await downloaded).path();
      await editor.button('Activate').click();
      await confirm('Activate');
      await rows.first().getByText('active', { exact: true }).waitFor();
      await editor.button('Delete').click();
      await confirm('Delete');
      await eventually(async () => (await rows.count()) === 1, 'version 1 to go');
      await editor.choose('Upload a model', model);
      await editor.form.getByLabel('Compare 3').waitFor();
      await editor.done();
      await eventually(
        async () => (await editor.status(ids.compensate))?.startsWith('version 2'),
        'the node to switch',
      );
    });

    it('cancels a training, and moves between tabs by keyboard', async () => {
      await editor.open(ids['plan-process']);
      await editor.button('Train').click();
      await editor.button('Cancel').click();
      await editor.shows('The training was cancelled');
      await page.locator('#machining-tab-train').press('ArrowLeft');
      await editor.shows('Answer to');
      await editor.done();
    });

    it('takes a dropped file, warns of leaks, and keeps names as text, in a saved report too', async () => {
      const name = '<img src=x onerror=alert(1)> error';
      const rows = linearRows().map(({ temp, size }, i) => ({
        row: i + 1,
        temp: i === 9 ? -999 : temp,
        copy: 2 * size,
        [name]: size,
      }));
      await editor.drag('compensate', 7);
      const dataTransfer = await page.evaluateHandle((csv) => {
        const transfer = new globalThis.DataTransfer();
        transfer.items.add(new File([csv], '<b>log.csv'));
        return transfer;
      }, toCsv(rows));
      await page.locator('.machining-drop').dispatchEvent('drop', { dataTransfer });
      await editor.shows('120 rows, 4 columns');
      assert.equal(await page.inputValue('#machining-inputColumns'), 'temp');
      for (const leak of ['row', 'copy']) await editor.form.getByLabel(`${leak}: Input`).check();
      await editor.shows("'row' only counts the rows");
      await editor.shows(`'copy' is a copy of '${name}'`);
      for (const leak of ['row', 'copy']) await editor.form.getByLabel(`${leak}: Input`).uncheck();
      await editor.button('Read as gaps').click();
      await editor.form.getByText(/^20\S* to 39/).waitFor();
      await editor.button('Train').click();
      await editor.shows(`${name}: typical error`);
      assert.equal(await editor.form.locator('img').count(), 0);

      const downloaded = page.waitForEvent('download');
      await editor.button('Save as a page').click();
      const saved = await page.context().browser().newPage();
      await saved.setContent(readFileSync(await (await downloaded).path(), 'utf8'));
      assert.ok((await saved.textContent('.machining-verdict')).startsWith(name));
      const pictures = await saved.locator('img, script').evaluateAll((all) => all.map((each) => each.naturalWidth));
      assert.deepEqual(pictures, [1440]);
      await saved.close();
      await editor.done();
    });

    it('lays out a register map, and names an overlap', async () => {
      await editor.drag('plc-registers', 8);
      for (const [name, type] of [
        ['load', 'float32'],
        ['offset', 'int16'],
      ]) {
        await page.click('.machining-form .red-ui-editableList-addButton');
        await page.locator('[data-name=name]').last().fill(name);
        await page.locator('[data-name=type]').last().selectOption(type);
      }
      await editor.shows('-32,768 to 32,767');
      assert.match(await text('.machining-table tbody'), /^0–1loadfloat322offset/);
      await page.locator('[data-name=position]').last().fill('1');
      await page.keyboard.press('Tab');
      await editor.shows("'offset' overlaps");
      await editor.done();
    });
  });
}
