// The manual's messages do what it says, and its links lead somewhere.
const assert = require('node:assert/strict');
const { existsSync, globSync, readFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { TrainedModel } = require('../dist/lib');
const { seededRandom } = require('../dist/lib/random');
const { parts } = require('./support/routes');
const { snippets } = require('./support/snippets');

const message = (page) => JSON.parse(snippets(page, 'json')[0]);

describe('the manual', () => {
  it('has a question that optimize-params answers within its limits', async () => {
    const random = seededRandom(1);
    const trials = Array.from({ length: 40 }, (_, i) => {
      const [speed, depth, tool] = [100 + 200 * random(), 0.4 + 1.8 * random(), 'AB'[i % 2]];
      return { speed, depth, tool, rate: speed * depth, Ra: 0.2 + 0.3 * depth + speed / 2000 };
    });
    await using model = await TrainedModel.train('optimize-params', trials, { targets: ['rate', 'Ra'] });
    const { value, reasons } = await model.ask('recommend', message('optimize-params.md'));
    assert.deepEqual([value[0].settings, reasons], [{ speed: 280, depth: 1, tool: 'A' }, []]);
  });

  it('has constraints that plan-process keeps', async () => {
    const past = parts(60).map((part) => ({
      ...part,
      route: part.route.replace('Induction harden', 'Harden').replace('Finish grind', 'Grind'),
    }));
    await using model = await TrainedModel.train('plan-process', past, { epochs: 1 });
    const gear = { ...past.find(({ type }) => type === 'gear'), requirements: 'hardened to 58 HRC; Ra 0.4' };
    const { route } = (await model.predict({ ...gear, constraints: message('plan-process.md') })).value;
    assert.deepEqual(
      [route.slice(0, 2), route.includes('Crack test'), route.includes('Broach')],
      [['Saw', 'Face'], true, false],
    );
  });

  it('has no link to a page, picture or heading that does not exist', () => {
    const root = join(__dirname, '..');
    const anchorsOf = (file) =>
      Array.from(readFileSync(file, 'utf8').matchAll(/^#+ (.+)/gm), ([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    const broken = globSync(['*.md', 'docs/*.md'], { cwd: root }).flatMap((page) =>
      Array.from(readFileSync(join(root, page), 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)).flatMap(
        ([link, path, anchor]) => {
          const file = join(root, path ? join(dirname(page), path) : page);
          return existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)) ? [] : `${page}: ${link}`;
        },
      ),
    );
    assert.deepEqual(broken, []);
  });
});
