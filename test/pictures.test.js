const assert = require('node:assert/strict');
const { readdirSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const sharp = require('sharp');
const { openPicture } = require('../dist/lib/pictures/picture');
const { listPictures } = require('../dist/lib/pictures/picture-set');
const { PictureStore } = require('../dist/lib/pictures/picture-store');
const { assertClose } = require('./support/assertions');
const { freshFolder } = require('./support/folders');
const { asFolder, shafts, toBmp } = require('./support/pictures');

const [width, height] = [42, 30];
const ramp = (channels) =>
  Buffer.from(
    Array.from({ length: width * height }, (_, i) =>
      [5 * (i % width), 8 * Math.floor(i / width), 90].slice(0, channels),
    ).flat(),
  );
const [colour, grey] = [ramp(3), ramp(1)];
const greyAsColour = [...grey].flatMap((level) => [level, level, level]);
const image = (data = colour) => sharp(data, { raw: { width, height, channels: data.length / (width * height) } });
const jpeg = (options) => image().jpeg({ quality: 100, chromaSubsampling: '4:4:4', ...options });
const pgm = (depth, data) => Buffer.concat([Buffer.from(`P5\n# camera 1\n${width} ${height}\n${depth}\n`), data]);
const words = (gain) => Buffer.from(Uint16Array.from(grey, (level) => gain * level).buffer).swap16();

const JPEG_END = Buffer.from([0xff, 0xd9]);

async function read(given, maxMegapixels = 50) {
  const picture = await openPicture(given, maxMegapixels);
  const { data } = await picture.pixels(picture);
  assert.deepEqual([picture.width, picture.height], [width, height]);
  return data;
}

describe('reading pictures', () => {
  const FORMATS = {
    'a progressive JPEG': [() => jpeg({ progressive: true }).toBuffer(), colour, 4],
    'a JPEG that EXIF turns upright': [
      async () =>
        sharp(await jpeg().rotate(-90).toBuffer())
          .withMetadata({ orientation: 6 })
          .jpeg({ quality: 100, chromaSubsampling: '4:4:4' })
          .toBuffer(),
      colour,
      6,
    ],
    "a webcam's padded JPEG": [
      async () => Buffer.concat([(await jpeg().toBuffer()).subarray(0, -2), Buffer.alloc(20), JPEG_END]),
      colour,
      4,
    ],
    'a PNG with alpha': [() => image().ensureAlpha().png().toBuffer(), colour, 0],
    'a 16-bit grey PNG': [() => image(grey).toColourspace('grey16').png().toBuffer(), greyAsColour, 1],
    'a TIFF': [() => image().tiff({ compression: 'lzw' }).toBuffer(), colour, 0],
    'a BMP with padded rows': [() => toBmp({ data: colour, width, height }), colour, 0],
    'an 8-bit PGM': [() => pgm(255, grey), greyAsColour, 0],
    'a 12-bit PGM': [() => pgm(4095, words(16)), greyAsColour, 1],
    'a 16-bit PGM': [() => pgm(65535, words(257)), greyAsColour, 0],
  };

  for (const [name, [make, expected, tolerance]] of Object.entries(FORMATS)) {
    it(`reads ${name}, and refuses one that is cut short or too large`, async () => {
      const bytes = await make();
      assertClose(await read(bytes), expected, tolerance);
      for (const share of [0.02, 0.5, 0.9]) {
        await assert.rejects(read(bytes.subarray(0, Math.floor(share * bytes.length))), { code: 'bad-picture' });
      }
      await assert.rejects(read(bytes, 0.001), { code: 'too-large', message: /42 × 30.*maxMegapixels/ });
    });
  }

  it('takes a picture in every form, whatever its file is called', async () => {
    const png = await image().png().toBuffer();
    const filename = join(freshFolder(), 'Teil ü 7.jpg');
    writeFileSync(filename, png);
    const base64 = png.toString('base64');
    const forms = [
      new Uint8Array(png),
      base64,
      base64.replace(/.{76}/g, '$&\r\n'),
      `data:image/png;base64,${base64}`,
      filename,
      { filename },
    ];
    for (const given of [...forms, { data: colour, width, height }]) assertClose(await read(given), colour, 0);
    assertClose(await read({ data: grey, width, height }), greyAsColour, 0);
  });

  it('names what is wrong with anything else', async () => {
    const [{ picture }] = await shafts({ good: 1 });
    const cases = [
      [Buffer.from('<!DOCTYPE html><title>401 Unauthorized</title>'), /error or login page.*401/],
      [Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="42" height="30"/>'), /page of text/],
      [Buffer.concat([picture.subarray(0, picture.length / 2), JPEG_END]), /cut short/],
      ['<html>Not found</html>', /Not found/],
      [(await jpeg().toBuffer()).toString(), /binary buffer/],
      [Buffer.alloc(0), /damaged/],
      [{ data: colour.subarray(1), width, height }, /42 × 30/],
      [join(freshFolder(), 'absent.png'), /absent\.png/],
      [undefined, /got nothing/],
    ];
    for (const [given, message] of cases) await assert.rejects(read(given), { code: 'bad-picture', message });
  });

  it('lists a folder in the order of its numbers, without its clutter', () => {
    const folder = asFolder(Array.from({ length: 11 }, () => ({ picture: 'x', label: 'good' })));
    for (const name of ['Thumbs.db', '.DS_Store', '._3.jpg']) writeFileSync(join(folder, 'good', name), 'x');
    assert.deepEqual(
      listPictures(folder).map(({ name }) => name),
      Array.from({ length: 11 }, (_, i) => join('good', `${i}.jpg`)),
    );
  });
});

describe('stored pictures', () => {
  const picture = { toFile: async () => ({ bytes: Buffer.alloc(300_000), extension: 'jpg' }) };

  it("make room by deleting the oldest, also after a restart, and never a user's file", async () => {
    const folder = freshFolder();
    writeFileSync(join(folder, 'mine.jpg'), Buffer.alloc(2e6));
    const paths = [];
    for (let time = 0; time < 6; time++)
      paths.push(await new PictureStore(folder, 1, 'delete-oldest').add(picture, 'fail', time));
    const left = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
    assert.deepEqual(left.sort(), [join(folder, 'fail'), ...paths.slice(-3), join(folder, 'mine.jpg')]);
  });

  it('are refused when there is no room for them in a training set, and stay inside its folder', async () => {
    const folder = freshFolder();
    const store = new PictureStore(folder, 0.5, 'refuse');
    await store.add(picture, '../out', 0);
    await assert.rejects(store.add(picture, 'good', 1), { code: 'too-large' });
    assert.deepEqual(readdirSync(folder), ['%2e%2e%2fout']);
  });
});
