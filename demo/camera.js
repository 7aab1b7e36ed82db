// The simulated camera: an HTTP server on loopback that draws the part that the lathe has just made.
const { once } = require('node:events');
const { mkdirSync, writeFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { join } = require('node:path');
const sharp = require('sharp');
const { seededRandom } = require('../dist/lib/random');
const { partJpeg } = require('./part-picture');

const TOLERANCE_MICRONS = 4;

/** Good parts span the tolerance, which is how the inspection learns it. */
async function photographGoodParts(folder, count) {
  const random = seededRandom(3);
  mkdirSync(join(folder, 'good'), { recursive: true });
  for (let i = 1; i <= count; i++) {
    const sizeError = TOLERANCE_MICRONS * (2 * random() - 1);
    writeFileSync(join(folder, 'good', `${i}.jpg`), await partJpeg(random, { sizeError }));
  }
}

async function serveCamera(lathe, isDirty) {
  const random = seededRandom(4);
  const server = createServer(async (request, response) => {
    if (request.url !== '/snapshot.jpg') return response.writeHead(404).end();
    const clear = await partJpeg(random, { sizeError: lathe.sizeError });
    const picture = isDirty() ? await sharp(clear).blur(5).toBuffer() : clear;
    response.writeHead(200, { 'content-type': 'image/jpeg' }).end(picture);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/snapshot.jpg`,
    stop: () => server.close().closeAllConnections(),
  };
}

module.exports = { photographGoodParts, serveCamera };
