// Every example as the import menu brings it: valid, tidy, and made of the nodes that it declares.
const assert = require('node:assert/strict');
const { globSync } = require('node:fs');
const { join } = require('node:path');
const { startNodeRed } = require('../../demo/node-red');
const { name: PACKAGE } = require('../../package.json');
const { Editor, needsChromium, openPage } = require('../support/browser');
const { freshFolder } = require('../support/folders');

const cwd = join(__dirname, '../../examples');
const EXAMPLES = globSync('**/*.json', { cwd }).map((path) => [path.replace('.json', ''), require(join(cwd, path))]);
const declaredBy = (nodes) => Object.assign({}, ...nodes.map(({ modules }) => modules));

/** Runs in the editor. It is never deployed, so no example reaches for its machine. */
async function importExample(url) {
  const { nodes } = RED.nodes.import(await $.getJSON(url), { generateIds: true, addFlow: false });
  for (const node of nodes) RED.editor.validateNode(node);
  const placed = nodes.filter(({ x, type }) => x && type !== 'junction');
  RED.workspaces.show(placed[0].z);
  RED.view.redraw(true, true);
  const meet = (a, b) => Math.abs(a.x - b.x) < (a.w + b.w) / 2 && Math.abs(a.y - b.y) < (a.h + b.h) / 2;
  return {
    invalid: nodes.flatMap(({ valid, name, validationErrors }) =>
      valid === false ? `${name}: ${validationErrors}` : [],
    ),
    overlapping: placed.flatMap((a, i) =>
      placed.slice(0, i).flatMap((b) => (meet(a, b) ? `${a.name} and ${b.name}` : [])),
    ),
    drawn: placed.every(({ w, h }) => w > 0 && h > 0),
    modules: [...new Set(nodes.map(({ _def }) => _def.set.module))],
  };
}

describe('the import menu', () => {
  let nodeRed, page, close;

  before(needsChromium);
  before(async () => {
    const modules = declaredBy(EXAMPLES.flatMap(([, nodes]) => nodes));
    const flows = [
      { id: 'tab', type: 'tab', label: 'Flow' },
      { id: 'modules', type: 'global-config', modules },
    ];
    nodeRed = await startNodeRed({ userDir: freshFolder(), flows });
    ({ page, close } = await openPage(nodeRed.url));
    await new Editor(page).ready();
  });
  after(async () => {
    await close?.();
    await nodeRed?.stop();
  });

  for (const [path, nodes] of EXAMPLES) {
    it(`has ${path}`, async () => {
      const { modules, ...faults } = await page.evaluate(importExample, `library/examples/flows/${PACKAGE}/${path}`);
      assert.deepEqual(faults, { invalid: [], overlapping: [], drawn: true });
      const allowed = ['node-red', PACKAGE, ...(path.startsWith('lessons') ? [] : Object.keys(declaredBy(nodes)))];
      assert.deepEqual(
        modules.filter((name) => !allowed.includes(name)),
        [],
      );
      if (!path.startsWith('lessons')) return assert.ok(nodes.every(({ type }) => type !== 'function'));
      const comments = nodes.filter(({ type }) => type === 'comment').sort((a, b) => a.y - b.y);
      assert.match(comments.at(-1).name, /^Try: /);
    });
  }
});
