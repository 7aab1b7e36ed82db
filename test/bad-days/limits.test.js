// Data beyond a limit is refused by a process whose heap is far too small to hold it.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { zipSync } = require('fflate');
const sharp = require('sharp');
const { asFolder } = require('../support/pictures');
const { asFile } = require('../support/shop-files');

function refusal(task, filename, config = {}) {
  const script = `require(${JSON.stringify(require.resolve('../../dist/lib'))}).TrainedModel.train(...${JSON.stringify([task, { filename }, config])})
    .catch(({ code, message }) => console.log(code, message))`;
  const { stdout, stderr } = spawnSync(process.execPath, ['--max-old-space-size=200', '-e', script], {
    encoding: 'utf8',
  });
  return stdout + stderr;
}

describe('under a cap on memory', function () {
  this.timeout(240_000);

  it('too many rows', () =>
    assert.match(
      refusal('green-score', asFile('long.csv', `a,b\n${'1,2\n'.repeat(5_000_100)}`)),
      /^too-large .* over 5,000,000 rows/,
    ));

  it('too many columns', () =>
    assert.match(
      refusal('green-score', asFile('wide.csv', `${'a,'.repeat(50_000)}\n`.repeat(99))),
      /^too-large .* over 5,000 columns/,
    ));

  it('a workbook that unpacks without end', () => {
    const bytes = zipSync({ 'xl/worksheets/sheet1.xml': new Uint8Array(201e6) }, { level: 1 });
    assert.match(refusal('green-score', asFile('small.xlsx', bytes)), /^too-large .* over 200 MB/);
  });

  it('too many classes', () => {
    const rows = Array.from({ length: 20_000 }, (_, i) => ({ a: Math.sin(i), label: `fault ${i % 1000}` }));
    assert.match(
      refusal('diagnose-fault', asFile('classes.csv', rows), { window: 1 }),
      /^(too-large|bad-table) .*100\b/,
    );
  });

  it('too many pixels', async () => {
    const picture = await sharp({ create: { width: 9000, height: 9000, channels: 3, background: '#888' } })
      .png()
      .toBuffer();
    assert.match(
      refusal('inspect-image', asFolder([{ label: 'good', picture }])),
      /^(too-large|bad-picture|too-little-data) .*megapixels/i,
    );
  });
});
