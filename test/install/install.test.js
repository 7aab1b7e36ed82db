// Installs the package as a user would, outside the checkout, and works it in a real Node-RED.
const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const {
  cpSync,
  existsSync,
  globSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} = require('node:fs');
const { delimiter, dirname, join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { promisify } = require('node:util');
const writeWorkbook = require('write-excel-file/node');
const { toCsv } = require('../../demo/lathe');
const manifest = require('../../package.json');
const { assertClose } = require('../support/assertions');
const { linearRows } = require('../support/data');
const { freshFolder } = require('../support/folders');
const { asFolder, shafts, toBmp } = require('../support/pictures');
const { snippets } = require('../support/snippets');
const { startWorkshop } = require('../support/workshop');

const ROOT = realpathSync(join(__dirname, '../..'));
const { name } = manifest;
const source = (...path) => readFileSync(join(ROOT, ...path), 'utf8');

// Nothing that these tests start may find the checkout's packages or programs.
delete process.env.NODE_PATH;
process.env.PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.startsWith(ROOT))
  .join(delimiter);
process.env.ONNXRUNTIME_NODE_INSTALL = 'skip';

const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd })).stdout.trim();
const node = (cwd, ...args) => run(cwd, process.execPath, ...args);

async function tarball() {
  const folder = freshFolder();
  return join(folder, await run(ROOT, 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder));
}

/** A repository of the files as they are now, committed or not. */
async function gitUrl() {
  const folder = freshFolder();
  await run(folder, 'git', 'init', '--bare');
  const git = (...args) => run(ROOT, 'git', `--git-dir=${folder}`, `--work-tree=${ROOT}`, ...args);
  await git('add', '--all');
  await git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--no-gpg-sign', '--message=All');
  return `git+${pathToFileURL(folder)}`;
}

const offlineTarball = () => node(ROOT, 'scripts/pack-offline.js', '--out', freshFolder());

// `megabytes` is a ceiling, a little above what docs/install.md gives.
const INSTALLS = {
  'from a tarball': { from: tarball, flags: [], runtime: 'node-red', megabytes: 430, scripts: true },
  'from a tarball, with no scripts and nothing optional': {
    from: tarball,
    flags: ['--ignore-scripts', '--omit=optional'],
    runtime: 'node-red-4',
    engine: 'onnxruntime-web',
    megabytes: 90,
  },
  'from a git URL': { from: gitUrl, flags: [], runtime: 'node-red-4', megabytes: 430 },
  'offline, with no scripts and an empty cache': {
    from: offlineTarball,
    flags: ['--offline', '--ignore-scripts', '--cache', freshFolder()],
    runtime: 'node-red',
    megabytes: 190,
  },
};

const rows = linearRows();
const record = { temp: 35, load: 5 };
const inputs = Object.keys(record);
const withColumn = (column, hot, cold) => rows.map((row) => ({ ...row, [column]: row.temp > 30 ? hot : cold }));
const asBytes = (buffer) => ({ bytes: buffer.toString('base64') });

/** `lesson` gives what `train` takes, and `check` gets a function that asks the trained node. */
const NODES = {
  'apriori-filter': {
    config: { inputs, targets: ['size'] },
    lesson: () => ({ payload: toCsv(rows) }),
    async check(ask) {
      assert.deepEqual((await ask({ payload: rows[0] })).payload, rows[0]);
    },
  },
  compensate: {
    config: { inputs, targets: ['size'], method: 'paper', epochs: 10 },
    hasNetwork: true,
    lesson: async () => asBytes(await writeWorkbook([Object.keys(rows[0]), ...rows.map(Object.values)]).toBuffer()),
    check: async (ask) => assertClose((await ask({ payload: record })).details.predicted.size, 30, 3),
  },
  'inspect-image': {
    config: { size: 96 },
    hasNetwork: true,
    lesson: async () => ({ filename: asFolder(await shafts({ good: 20 }, { width: 96 })) }),
    async check(ask) {
      const [good, rusty] = await shafts({ good: 1, rust: 1 }, { width: 96, seed: 2 });
      const scoreOf = async ({ picture }) => (await ask(asBytes(picture))).payload.score;
      assert.ok((await scoreOf(rusty)) > (await scoreOf(good)));
      // BMP has a decoder of its own.
      const black = await ask(asBytes(toBmp({ data: Buffer.alloc(3 * 96 * 72), width: 96, height: 72 })));
      assert.equal(black.payload.verdict, 'unsure');
    },
  },
  'diagnose-fault': {
    config: { inputs, method: 'paper', epochs: 2 },
    hasNetwork: true,
    lesson: () => ({ payload: withColumn('label', 'hot', 'ok') }),
    check: async (ask) => assert.equal((await ask({ payload: record })).payload.label, 'hot'),
  },
  'plan-process': {
    config: { inputs, epochs: 2 },
    hasNetwork: true,
    lesson: () => ({ payload: withColumn('route', 'Cool > Turn', 'Saw > Mill') }),
    check: async (ask) => assert.deepEqual((await ask({ payload: record })).payload.route, ['Cool', 'Turn']),
  },
  'green-score': {
    config: { inputs },
    lesson: () => ({ payload: rows }),
    check: async (ask) => assert.equal((await ask({ payload: { temp: 21, load: 1 } })).payload.grade, 'excellent'),
  },
  'optimize-params': {
    config: { inputs, targets: ['size'] },
    lesson: () => ({ payload: rows.slice(0, 30) }),
    async check(ask) {
      const { payload } = await ask({ payload: { goals: { size: { target: 30, tolerance: 1 } } } });
      assertClose(payload[0].settings.temp, 35, 1);
    },
  },
};

for (const [title, { from, flags, runtime, engine = 'onnxruntime-node', megabytes, scripts }] of Object.entries(
  INSTALLS,
)) {
  describe(`installed ${title}, in ${runtime}`, function () {
    this.timeout(600_000);
    const userDir = realpathSync(freshFolder());
    const installed = join(userDir, 'node_modules', name);
    let shop;

    async function served(path, accept = '*/*') {
      const response = await fetch(`${shop.url}/${path}`, { headers: { accept } });
      assert.equal(response.status, 200, path);
      return response.text();
    }

    before(async () => {
      writeFileSync(join(userDir, 'package.json'), '{ "private": true }');
      await run(userDir, 'npm', 'install', '--prefer-offline', '--no-audit', ...flags, await from());
      const nodes = Object.entries(NODES).map(([type, { config }]) => [type, { type, ...config }]);
      shop = await startWorkshop(userDir, Object.fromEntries(nodes), { threads: 1 }, { runtime });
    });
    after(() => shop?.stop());

    it('is a copy, which finds no package outside the user folder', async () => {
      assert.equal(realpathSync(installed), installed);
      const names = Object.keys({
        ...manifest.dependencies,
        ...manifest.optionalDependencies,
        ...manifest.devDependencies,
      });
      const script = `
        const found = (name) => require.resolve.paths(name).map((folder) => path.join(folder, name)).find(fs.existsSync);
        JSON.stringify(Object.fromEntries(process.argv.slice(1).map((name) => [name, found(name)])))`;
      const found = JSON.parse(await node(join(installed, 'dist/lib'), '--print', script, ...names));
      assert.deepEqual(
        Object.values(found).filter((path) => !path.startsWith(userDir)),
        [],
      );
      assert.equal('onnxruntime-node' in found, engine === 'onnxruntime-node');
    });

    it(`takes less than ${megabytes} MB`, () => {
      const sizes = globSync('node_modules/**', { cwd: userDir }).map((path) => statSync(join(userDir, path)).size);
      const total = sizes.reduce((sum, size) => sum + size) / 2 ** 20;
      assert.ok(total < megabytes, `it takes ${total} MB`);
    });

    for (const [type, { lesson, check, hasNetwork }] of Object.entries(NODES)) {
      it(`${type} trains and answers${hasNetwork ? ` on ${engine}` : ''}`, async () => {
        async function ask(msg) {
          const outcome = await shop.send(type, msg);
          assert.ifError(outcome.error);
          return outcome;
        }
        const { payload: report } = await ask({ command: 'train', ...(await lesson()) });
        await check(ask);
        const { payload: info } = await ask({ command: 'info' });
        assert.deepEqual([report.engine, info.engine], Array(2).fill(hasNetwork ? engine : 'none'));
      });
    }

    it("serves each node's form, icon and help, in both languages", async () => {
      const icons = JSON.parse(await served('icons'))[name];
      assert.deepEqual(icons.toSorted(), readdirSync(join(ROOT, 'icons')).toSorted());
      for (const icon of icons) assert.equal(await served(`icons/${name}/${icon}`), source('icons', icon));
      for (const language of ['en-US', 'zh-CN']) {
        for (const type of Object.keys(manifest['node-red'].nodes)) {
          const response = await fetch(`${shop.url}/nodes/${name}/${type}`, {
            headers: { accept: 'text/html', 'accept-language': language },
          });
          const page = await response.text();
          assert.ok(page.includes(`resources/${name}/forms.js`), `the form of ${type}`);
          assert.ok(
            page.includes(source('nodes', type, 'locales', language, `${type}.html`).trim()),
            `the ${language} help of ${type}`,
          );
        }
        assert.deepEqual(
          JSON.parse(await served(`nodes/${name}/machining-settings/messages?lng=${language}`)),
          JSON.parse(source('nodes/machining-settings/locales', language, 'machining-settings.json')),
        );
      }
    });

    it("serves the editor's resources and every example", async () => {
      for (const file of ['forms.js', 'forms.css', 'panel.js']) {
        assert.equal(await served(`resources/${name}/${file}`), source('resources', file));
      }
      const examples = globSync('**/*.json', { cwd: join(ROOT, 'examples') });
      for (const type of Object.keys(NODES)) assert.ok(examples.includes(`lessons/${type}.json`), type);
      for (const path of examples) {
        const flow = await served(`library/examples/flows/${name}/${path.replace(/\.json$/, '')}`);
        assert.deepEqual(JSON.parse(flow), JSON.parse(source('examples', path)));
      }
    });

    if (!scripts) return;

    it('has the licence of each package that it carries', () => {
      const folder = join(installed, 'dist/node_modules');
      const carried = globSync(['[!@]*', '@*/*'], { cwd: folder });
      assert.ok(carried.includes('onnxruntime-web'));
      assert.deepEqual(
        carried.filter((each) => globSync('LICENSE*', { cwd: join(folder, each) }).length === 0),
        [],
      );
    });

    describe('in a script', () => {
      before(() => {
        const log = rows.map(({ temp, load, size }) => ({ spindle: temp, bed: 20 + load, size }));
        writeFileSync(join(userDir, 'log.csv'), toCsv(log));
      });

      it("runs the manual's snippets", async () => {
        const printed = [];
        for (const code of snippets('library.md', 'js')) {
          writeFileSync(join(userDir, 'snippet.mjs'), code);
          printed.push(await node(userDir, 'snippet.mjs'));
        }
        assert.equal(printed.length, 2);
        assertClose(Number(/size: ([\d.]+) \} \[\]$/.exec(printed[0])?.[1]), 22.4, 0.5);
        assert.ok(existsSync(join(userDir, 'lathe.model')));
        // Each line that prints says in a comment what it gives.
        const promised = Array.from(snippets('library.md', 'js')[1].matchAll(/\/\/ (.+)/g), ([, line]) => line);
        assert.deepEqual(printed[1].split('\n'), promised);
      });

      it('has types that a strict program compiles against', async () => {
        const folder = join(userDir, 'consumer');
        cpSync(join(__dirname, 'consumer.mts'), join(folder, 'consumer.mts'));
        for (const types of ['@types/node', 'undici-types']) {
          cpSync(join(ROOT, 'node_modules', types), join(folder, 'node_modules', types), { recursive: true });
        }
        const tsc = join(dirname(require.resolve('typescript/package.json')), 'bin/tsc');
        const options = '--strict --skipLibCheck false --module nodenext --target esnext --types node'.split(' ');
        await node(folder, tsc, ...options, 'consumer.mts').catch((error) => assert.fail(error.stdout));
        assert.deepEqual(JSON.parse(await node(userDir, 'consumer/consumer.mjs')), {
          learnable: true,
          reasons: [],
          itemsets: [{ items: ['a'], count: 2 }],
          words: [22],
          code: 'bad-setting',
        });
      });
    });
  });
}
