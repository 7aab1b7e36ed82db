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

module.exports = { asFolder, shafts };
