// The editor's routes under a login and another root: who may do what, and where uploads can go.
const assert = require('node:assert/strict');
const { readdirSync, readFileSync } = require('node:fs');
const http = require('node:http');
const { join } = require('node:path');
const { hashSync } = require('bcryptjs');
const { toCsv } = require('../../demo/lathe');
const { startNodeRed } = require('../../demo/node-red');
const { eventually } = require('../support/assertions');
const { Editor, needsChromium, openPage } = require('../support/browser');
const { freshFolder } = require('../support/folders');
const { asFile } = require('../support/shop-files');
const { processes } = require('../support/trials');

const PASSWORD = 'only for this test';
const node = { id: 'green', type: 'green-score', z: 'tab', x: 300, y: 100, wires: [['answer'], ['answer']] };
const flows = [
  { id: 'tab', type: 'tab', label: 'Flow' },
  { id: 'ask', type: 'http in', z: 'tab', x: 100, y: 100, url: '/grade', method: 'post', wires: [['green']] },
  node,
  { id: 'answer', type: 'http response', z: 'tab', x: 500, y: 100, wires: [] },
  { id: 'named', type: 'green-score', z: 'tab', x: 300, y: 200, model: '${NR_NODE_NAME}', name: 'line 4', wires: [] },
];
const READS = ['versions', 'report', 'training'];
const WRITES = ['preview', 'clear', 'train', 'cancel', 'try', 'activate', 'delete', 'import', 'download'];

describe("the editor's routes", function () {
  this.timeout(180_000);
  const userDir = freshFolder();
  const tokens = { nobody: 'none' };
  let nodeRed, admin;

  const call = (user, path, { headers, ...options }) =>
    fetch(`${admin}/machining/green-score/${path}`, {
      ...options,
      headers: { authorization: `Bearer ${tokens[user]}`, ...headers },
    });
  const post = (user, route, more) =>
    call(user, route, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ node, version: 1, ...more }),
    });
  const put = (user, query, body) =>
    call(user, `upload?${new URLSearchParams({ id: node.id, ...query })}`, {
      method: 'PUT',
      headers: { 'content-type': 'application/octet-stream' },
      body,
    });
  const ask = async (route, more) => (await post('engineer', route, more)).json();

  before(async () => {
    const users = Object.entries({ engineer: '*', visitor: 'read' }).map(([username, permissions]) => ({
      username,
      permissions,
      password: hashSync(PASSWORD, 4),
    }));
    nodeRed = await startNodeRed({
      userDir,
      flows,
      settings: { httpAdminRoot: '/plant/admin', adminAuth: { type: 'credentials', users } },
    });
    admin = `${nodeRed.url}/plant/admin`;
    for (const { username, permissions: scope } of users) {
      const body = new URLSearchParams({
        client_id: 'node-red-admin',
        grant_type: 'password',
        scope,
        username,
        password: PASSWORD,
      });
      tokens[username] = (await (await fetch(`${admin}/auth/token`, { method: 'POST', body })).json()).access_token;
    }
    await put('engineer', { name: 'first.csv' }, toCsv(processes(45)));
    await ask('train');
    await eventually(async () => (await ask('training')).version === 1, 'the training');
  });
  after(() => nodeRed?.stop());

  it('need a login to look, and write permission for all else', async () => {
    const statuses = (user, routes) => Promise.all(routes.map(async (route) => (await post(user, route)).status));
    assert.deepEqual(new Set(await statuses('nobody', [...READS, ...WRITES])), new Set([401]));
    assert.deepEqual(new Set(await statuses('visitor', WRITES)), new Set([401]));
    assert.deepEqual(new Set(await statuses('visitor', READS)), new Set([200]));
    for (const user of ['nobody', 'visitor']) assert.equal((await put(user, { name: 'a.csv' }, 'a')).status, 401);
  });

  it('keep uploads inside the model folder, whatever they are called', async () => {
    const names = ['../../../../x.csv', '../x.csv', '..', '/x.csv', '..\\..\\..\\..\\x.csv', 'x.csv'];
    const refusals = [];
    for (const name of names)
      refusals.push((await (await put('engineer', { id: '../../..', name }, 'a')).json())?.failure.code);
    assert.deepEqual(refusals, [...Array(4).fill('bad-value'), undefined, undefined]);
    const written = readdirSync(userDir, { recursive: true, withFileTypes: true }).filter(({ name }) =>
      name.endsWith('x.csv'),
    );
    assert.deepEqual(
      written.map(({ parentPath }) => parentPath.startsWith(join(userDir, 'machining/uploads/'))),
      [true, true],
    );
  });

  it('refuse an upload above the limit before it is sent, and a form posted by another site', async () => {
    const headers = {
      authorization: `Bearer ${tokens.engineer}`,
      'content-type': 'application/octet-stream',
      'content-length': 501e6,
    };
    const request = http.request(`${admin}/machining/green-score/upload?id=green&name=big.csv`, {
      method: 'PUT',
      headers,
    });
    const response = await new Promise((resolve) => request.on('response', resolve).flushHeaders());
    assert.match((await response.toArray()).join(''), /up to 500 MB/);
    request.on('error', () => {}).destroy();
    const posted = await call('engineer', 'clear', {
      method: 'POST',
      body: new URLSearchParams({ 'node[id]': node.id }),
    });
    assert.equal((await posted.json()).failure.code, 'refused');
  });

  it('take a model named by an environment variable from the deployed node', async () => {
    const named = { id: 'named', model: '${NR_NODE_NAME}', dataPath: asFile('some.csv', processes(45)) };
    await ask('train', { node: named });
    await eventually(
      async () => (await ask('versions', { node: { id: 'other', model: 'line 4' } })).length === 1,
      'the training',
    );
    assert.match((await ask('train', { node: { ...named, id: 'new' } })).failure.message, /Deploy the node first/);
  });

  it('take and preview 100 MB while a flow goes on answering', async () => {
    const [header, ...lines] = toCsv(processes(1000)).split(/(?<=\n)/);
    const copies = Math.ceil(100e6 / lines.join('').length);
    let preview;
    const work = put('engineer', { name: 'big.csv', replaces: true }, header + lines.join('').repeat(copies)).then(
      async () => (preview = await ask('preview')),
    );
    let answers = 0;
    const question = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(processes(1)[0]),
    };
    while (!preview) answers += (await (await fetch(`${nodeRed.url}/grade`, question)).json()).grade === 'excellent';
    await work;
    assert.deepEqual([preview.name, preview.table?.rowCount], ['big.csv', 1000 * copies]);
    assert.ok(answers > 20, `${answers} answers`);
    await ask('clear');
  });

  it('add under 300 KB to the first load of the editor', async () => {
    const headers = { authorization: `Bearer ${tokens.engineer}`, accept: 'text/html' };
    const forms = (await (await fetch(`${admin}/nodes`, { headers })).text())
      .split('<!-- --- [red-module:')
      .filter((part) => part.startsWith('@shopfloor'));
    const files = [
      'resources/forms.js',
      'resources/forms.css',
      'dist/nodes/machining-settings/locales/en-US/machining-settings.json',
    ];
    const [script, ...others] = files.map((path) => readFileSync(join(__dirname, '../..', path)).length);
    assert.equal(forms.length, 10);
    // As if no browser cache spared a node from fetching the script again.
    const bytes = Buffer.byteLength(forms.join('')) + forms.length * script + others[0] + others[1];
    assert.ok(bytes < 300_000, `${bytes} bytes`);
  });

  describe('in the browser', () => {
    before(needsChromium);

    async function as(username, locale, work) {
      const { page, close } = await openPage(`${admin}/?access_token=${tokens[username]}`, { locale });
      try {
        const editor = await new Editor(page).ready();
        await editor.open(node.id);
        await work(editor);
        await editor.done('#node-dialog-cancel');
      } finally {
        await close();
      }
    }

    it('let a read-only user see the report, and no more', () =>
      as('visitor', 'en-US', async (editor) => {
        await editor.shows('needs write permission');
        assert.equal(await editor.button('Train').isDisabled(), true);
        await editor.tab('report');
        await editor.shows('Of 45 processes');
        await editor.tab('versions');
        assert.deepEqual(await editor.form.locator('[data-slot=versions] button').allTextContents(), ['Report']);
      }));

    it('let an engineer upload and train, in Chinese', () =>
      as('engineer', 'zh-CN', async (editor) => {
        const words = require('../../nodes/machining-settings/locales/zh-CN/machining-settings.json');
        await editor.choose(words.data.chooseFile, asFile('工艺.csv', processes(60)));
        await editor.shows('工艺.csv');
        await editor.button(words.training.start).click();
        await editor.shows(words.report.inactive.replace('{version}', 2));
      }));
  });
});
