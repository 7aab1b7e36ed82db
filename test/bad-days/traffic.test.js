// Long and heavy traffic through all seven nodes. The workshop checks that each message has one outcome, in order.
const assert = require('node:assert/strict');
const { seededRandom } = require('../../dist/lib/random');
const { linearRows } = require('../support/data');
const { freshFolder } = require('../support/folders');
const { asFolder, shafts } = require('../support/pictures');
const { isFull, startWorkshop } = require('../support/workshop');

const [BATCH, BATCHES] = isFull ? [2000, 500] : [500, 12];
const inputs = ['temp', 'load'];
const NODES = {
  compensate: { inputs, targets: ['size'], takeOver: true },
  'apriori-filter': { inputs, targets: ['size'] },
  'green-score': { inputs },
  'diagnose-fault': { inputs, window: 1, epochs: 2 },
  'optimize-params': { inputs, targets: ['size'], command: 'predict' },
  'plan-process': { inputs, epochs: 2 },
  'inspect-image': { frozenCheck: false },
};
/** Out of 200 messages. The slow nodes get few, as in a shop. */
const SHARES = [50, 50, 40, 30, 26, 3, 1];
const DEALT = Object.keys(NODES).flatMap((to, i) => Array(SHARES[i]).fill(to));
const INVALID = [
  { payload: null },
  { payload: { other: 1 } },
  { payload: { temp: 'hot', load: 1 } },
  { payload: { temp: [[]], load: {} } },
  { command: 'dance' },
];

const ROWS = linearRows().map((row) => ({
  ...row,
  label: row.size > 30 ? 'hot' : 'ok',
  route: row.temp > 30 ? 'Cool > Turn' : 'Saw > Mill',
}));

describe('traffic', function () {
  this.timeout(isFull ? 3_600_000 : 240_000);
  const random = seededRandom(1);
  const any = (list) => list[Math.floor(random() * list.length)];
  let workshop, pictures, filename;

  const train = (to) =>
    workshop.send(to, { command: 'train', ...(to === 'inspect-image' ? { filename } : { payload: ROWS }) });
  const valid = (to) =>
    to === 'inspect-image'
      ? { to, bytes: any(pictures).picture.toString('base64') }
      : { to, payload: { temp: 20 + 20 * random(), load: 10 * random(), size: 40 * random() } };

  before(async () => {
    // Node-RED would die under this cap if it kept what it refuses.
    process.env.NODE_OPTIONS = '--max-old-space-size=400';
    pictures = await shafts({ good: 20 }, { width: 96 });
    filename = asFolder(pictures);
    const nodes = Object.entries(NODES).map(([type, config]) => [type, { type, model: type, ...config }]);
    workshop = await startWorkshop(freshFolder(), Object.fromEntries(nodes));
    for (const { error } of await Promise.all(Object.keys(NODES).map(train))) assert.equal(error, undefined);
  });
  after(() => (delete process.env.NODE_OPTIONS, workshop?.stop()));

  it(`of ${BATCH * BATCHES} messages, a tenth of them invalid, goes on through deploys and training`, async () => {
    const [memory, codes] = [[], {}];
    let [training, trainings] = [undefined, 0];
    for (let batch = 1; batch <= BATCHES; batch++) {
      if (batch % 5 === 0) training ??= train(Object.keys(NODES)[trainings++ % 7]).then(() => (training = undefined));
      const messages = Array.from({ length: BATCH }, (_, i) =>
        i % 10 === 9 ? { to: any(DEALT), ...any(INVALID) } : valid(any(DEALT)),
      );
      const deploys = batch % (isFull ? 25 : 4) === 0;
      const [outcomes] = await Promise.all([workshop.sendAll(messages), deploys && workshop.redeploy()]);
      for (const { code = 'answered', place, to } of outcomes) {
        codes[code] = (codes[code] ?? 0) + 1;
        if (deploys && code === 'cancelled') continue;
        assert.match(
          code,
          place % 10 === 9 ? /^bad-/ : /^answered$/,
          `${to} gave ${code} for ${JSON.stringify(messages[place])}`,
        );
      }
      if (batch % (BATCHES / 10) === 0) memory.push(workshop.megabytes());
    }
    await training;
    if (!isFull) return;
    console.log('     ', { codes, trainings, 'MB after each tenth': memory.join(' ') });
    assert.ok(Math.max(...memory.slice(5)) < 1.2 * Math.max(...memory.slice(0, 5)), 'memory does not level off');
  });

  for (const [to, capacity] of [
    ['compensate', 10_000],
    ['inspect-image', 100],
  ]) {
    it(`at ten times what ${to} can hold is refused visibly`, async () => {
      const memory = [];
      for (let flood = 0; flood < (isFull ? 12 : 1); flood++) {
        const outcomes = await workshop.sendAll(
          Array.from({ length: (isFull ? 10 : 1.2) * capacity }, () => valid(to)),
        );
        const { answered, busy, ...others } = Object.groupBy(outcomes, ({ code = 'answered' }) => code);
        assert.deepEqual([answered.length >= capacity, busy.length > 0, others], [true, true, {}]);
        memory.push(workshop.megabytes());
      }
      assert.equal((await workshop.send(to, valid(to))).code, undefined);
      if (isFull) console.log('     ', { 'MB after each flood': memory.join(' ') });
    });
  }
});
