const { mkdirSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { partJpeg } = require('../../demo/part-picture');
const { seededRandom } = require('../../dist/lib/random');
const { freshFolder } = require('./folders');

/** Simulated shafts as `{picture, label}`. `counts` gives how many are `good`, and how many have each defect. */
async function shafts(counts, { seed = 1, width = 160, ...options } = {}) {
  const random = seededRandom(seed);
  const pictures = [];
  for (const [label, count] of Object.entries(counts)) {
    for (let i = 0; i < count; i++) {
      const flaw = label === 'good' ? {} : { defect: label, at: [60 + 140 * random(), 100 + 40 * random()] };
      pictures.push({ label, picture: await partJpeg(random, { width, ...flaw, ...options }) });
    }
  }
  return pictures;
}

/** A folder with a subfolder for each label. */
function asFolder(pictures) {
  const folder = freshFolder();
  for (const [i, { picture, label }] of pictures.entries()) {
    mkdirSync(join(folder, label), { recursive: true });
    writeFileSync(join(folder, label, `${i}.jpg`), picture);
  }
  return folder;
}

/** A 24-bit BMP of red, green and blue bytes. */
function toBmp({ data, width, height }) {
  const rowBytes = 4 * Math.ceil((3 * width) / 4);
  const file = Buffer.alloc(54 + rowBytes * height);
  file.write('BM');
  [file.length, 0, 54, 40, width, height, 1 + (24 << 16)].forEach((field, i) => file.writeUInt32LE(field, 2 + 4 * i));
  data.forEach((level, i) => {
    const [x, y] = [Math.floor(i / 3) % width, Math.floor(i / (3 * width))];
    file[54 + (height - 1 - y) * rowBytes + 3 * x + 2 - (i % 3)] = level;
  });
  return file;
}

module.exports = { asFolder, shafts, toBmp };
