// Node-RED's editor in Chromium, worked as a person would.
const assert = require('node:assert/strict');
const { existsSync } = require('node:fs');
const { delimiter, join } = require('node:path');
const { chromium } = require('playwright-core');

const executablePath = [
  process.env.CHROMIUM,
  ...process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')),
].find((path) => path && existsSync(path));

/** A mocha hook that skips its tests, and says so, where Chromium is absent. CI must have it. */
function needsChromium() {
  if (executablePath) return;
  assert.ok(!process.env.REQUIRE_CHROMIUM, 'Chromium is not installed');
  console.log('    NOT TESTED: there is no chromium on PATH, and CHROMIUM names none.');
  this.skip();
}

/** `problems` gathers the errors of the page and its console. */
async function openPage(url, options = {}) {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 1400, height: 1000 }, ...options });
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  await page.goto(url);
  return { page, problems, close: () => browser.close() };
}

class Editor {
  constructor(page) {
    this.page = page;
    this.form = page.locator('.machining-form');
  }

  async ready() {
    await this.page.waitForSelector('.red-ui-palette-node[data-palette-type=compensate]');
    await this.page.waitForSelector('#red-ui-loading-progress', { state: 'hidden' });
    return this;
  }

  /** Drags a node from the palette, opens it, and gives its id. */
  async drag(type, place = 0) {
    const item = this.page.locator(`.red-ui-palette-node[data-palette-type=${type}]`);
    await item.hover();
    await this.page.mouse.down();
    await this.page.mouse.move(450, 150 + 70 * place, { steps: 4 });
    await this.page.mouse.up();
    const id = await this.page.evaluate(() => RED.view.selection().nodes[0].id);
    await this.page.locator(`[id="${id}"] .red-ui-flow-node`).dblclick({ force: true });
    await this.form.waitFor();
    return id;
  }

  async open(id) {
    await this.page.evaluate((nodeId) => RED.editor.edit(RED.nodes.node(nodeId)), id);
    await this.form.waitFor();
  }

  async done(button = '#node-dialog-ok') {
    const words = await this.form.evaluate((form) => form.outerHTML.replace(/src="[^"]*"/g, ''));
    const keys = /\b(field|section|tab|data|report|try|versions|training|code|grade)\.[a-z][\w.]+/g;
    assert.deepEqual(words.match(keys), null, 'a text is missing from the catalogue');
    await this.page.click(button);
    await this.form.waitFor({ state: 'detached' });
  }

  async deploy() {
    const deployed = this.page.waitForResponse((response) => response.url().endsWith('/flows'));
    await this.page.click('#red-ui-header-button-deploy');
    assert.ok((await deployed).ok());
  }

  saved(id) {
    return this.page.evaluate((nodeId) => RED.nodes.convertNode(RED.nodes.node(nodeId)), id);
  }

  status(id) {
    return this.page.evaluate((nodeId) => RED.nodes.node(nodeId).status?.text, id);
  }

  tab(name) {
    return this.page.click(`#machining-tab-${name}`);
  }

  button(name) {
    return this.form.getByRole('button', { name, exact: true });
  }

  async choose(button, path) {
    const chooser = this.page.waitForEvent('filechooser');
    await (typeof button === 'string' ? this.button(button) : button).click();
    await (await chooser).setFiles(path);
  }

  /** Waits until the form shows this text. */
  shows(text) {
    return this.form.getByText(text).filter({ visible: true }).first().waitFor({ timeout: 120_000 });
  }
}

module.exports = { Editor, needsChromium, openPage };
