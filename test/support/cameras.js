// Simulated cameras on loopback, which are all worked alike:
// `see(part, picture)` puts a part before it, `frozen` repeats its last frame, and `stalled` holds its frames back.
const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { hash, randomUUID } = require('node:crypto');
const { once } = require('node:events');
const { existsSync, writeFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { homedir } = require('node:os');
const { join } = require('node:path');
const sharp = require('sharp');
const { freePort } = require('../../demo/node-red');
const { seededRandom } = require('../../dist/lib/random');
const { eventually } = require('./assertions');
const { freshFolder } = require('./folders');

const USER = 'viewer';
/** A shell would choke on this, if it came unquoted. */
const PASSWORD = `it's "only" $(for); this test`;
const CACHE = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
const MEDIAMTX = join(CACHE, 'node-red-machining/mediamtx/bin/mediamtx');
const SIZE = { width: 160, height: 120, channels: 3 };

/** Gives raw frames of what it sees, each with noise of its own. */
class Sensor {
  #random = seededRandom(7);
  #scene = Buffer.alloc(SIZE.width * SIZE.height * SIZE.channels);
  #last;
  frozen = false;
  stalled = false;

  async see(_part, picture) {
    this.#scene = await sharp(picture).raw().toBuffer();
  }

  frame() {
    if (!this.frozen) this.#last = Uint8ClampedArray.from(this.#scene, (level) => level + 4 * this.#random() - 2);
    return Buffer.from(this.#last);
  }

  jpeg() {
    return sharp(this.frame(), { raw: SIZE }).jpeg({ quality: 95 }).toBuffer();
  }

  resumed() {
    return eventually(() => !this.stalled, 'the camera to be resumed');
  }
}

class HttpCamera extends Sensor {
  password = PASSWORD;
  /** How many more pictures it gives before it stalls. */
  picturesLeft = Infinity;
  #port = 0;
  #nonces = new Set();
  #server = createServer((request, response) => void this.#answer(request, response));

  get env() {
    return { CAMERA_URL: `http://127.0.0.1:${this.#port}/snapshot.jpg?channel=1` };
  }

  /** RFC 7616, with MD5 and qop=auth. A nonce works once. */
  #loggedIn({ method, url, headers }) {
    const pairs = (headers.authorization ?? '').matchAll(/(\w+)="?([^",]*)/g);
    const { nonce, nc, cnonce, response } = Object.fromEntries(pairs.map(([, name, value]) => [name, value]));
    const md5 = (...parts) => hash('md5', parts.join(':'));
    const expected = md5(md5(USER, 'camera', this.password), nonce, nc, cnonce, 'auth', md5(method, url));
    return this.#nonces.delete(nonce) && response === expected;
  }

  async #answer(request, response) {
    if (this.#loggedIn(request)) {
      const picture = await this.jpeg();
      if (this.picturesLeft-- === 0) this.stalled = true;
      await this.resumed();
      return response.writeHead(200, { 'content-type': 'image/jpeg' }).end(picture);
    }
    const nonce = randomUUID();
    this.#nonces.add(nonce);
    // The worst body that a refusal could have: a picture that would pass.
    const body = await this.jpeg();
    response.writeHead(401, { 'www-authenticate': `Digest realm="camera", qop="auth", nonce="${nonce}"` }).end(body);
  }

  async start() {
    await once(this.#server.listen(this.#port, '127.0.0.1'), 'listening');
    this.#port = this.#server.address().port;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }
}

/** H.264 from ffmpeg, served by MediaMTX. */
class RtspCamera extends Sensor {
  password = PASSWORD;
  #port;
  #children = [];
  #timer;

  get env() {
    return { CAMERA_URL: `rtsp://127.0.0.1:${this.#port}/camera`, CAMERA_USER: USER };
  }

  #config() {
    const off = ['api', 'metrics', 'pprof', 'playback', 'rtmp', 'hls', 'webrtc', 'srt'];
    return {
      ...Object.fromEntries(off.map((service) => [service, false])),
      rtspAddress: `127.0.0.1:${this.#port}`,
      rtspTransports: ['tcp'],
      readTimeout: '60s',
      authInternalUsers: [
        { user: 'sensor', pass: 'sensor', permissions: [{ action: 'publish' }] },
        { user: USER, pass: `sha256:${hash('sha256', this.password, 'base64')}`, permissions: [{ action: 'read' }] },
      ],
      paths: { camera: {} },
    };
  }

  async start() {
    this.#port ??= await freePort(0);
    const cwd = freshFolder();
    writeFileSync(join(cwd, 'mediamtx.yml'), JSON.stringify(this.#config(), null, 2));
    const server = spawn(MEDIAMTX, ['mediamtx.yml'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
    this.#children = [server];
    let log = '';
    server.stdout.on('data', (text) => (log += text));
    await eventually(() => log.includes('[RTSP]'), 'MediaMTX');
    const input = `-f rawvideo -pixel_format rgb24 -video_size ${SIZE.width}x${SIZE.height} -probesize 32 -i -`;
    const coding = '-c:v libx264 -preset ultrafast -tune zerolatency -pix_fmt yuv420p -qp 12 -g 2 -threads 1';
    const output = `-f rtsp -rtsp_transport tcp rtsp://sensor:sensor@127.0.0.1:${this.#port}/camera`;
    const encoder = spawn('ffmpeg', `${input} ${coding} ${output}`.split(' '), { stdio: ['pipe', 'ignore', 'ignore'] });
    this.#children.push(encoder);
    // Stopping the camera breaks this pipe.
    encoder.stdin.on('error', () => {});
    this.#timer = setInterval(() => this.stalled || encoder.stdin.write(this.frame()), 40);
    await eventually(() => /is publishing|stream is available/.test(log), 'the stream');
  }

  async stop() {
    clearInterval(this.#timer);
    await Promise.all(this.#children.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
  }
}

/** Saves one picture for each part, under the part's id. */
class FolderCamera extends Sensor {
  env = { CAMERA_FOLDER: freshFolder(), SETTLE_MS: 200 };
  #running = false;

  pathOf(part) {
    return join(this.env.CAMERA_FOLDER, `${String(part).padStart(8, '0')}.jpg`);
  }

  async see(part, picture) {
    await super.see(part, picture);
    if (!this.#running) return;
    const file = await this.jpeg();
    void this.resumed().then(() => writeFileSync(this.pathOf(part), file));
  }

  start() {
    this.#running = true;
  }

  stop() {
    this.#running = false;
  }
}

/** A mocha hook that skips its tests, and says so, where RTSP cannot be served. CI must have it. */
function needsRtsp() {
  if (existsSync(MEDIAMTX) && !spawnSync('ffmpeg', ['-version']).error) return;
  assert.ok(!process.env.REQUIRE_RTSP, 'MediaMTX or ffmpeg is not installed');
  console.log('    NOT TESTED: RTSP needs ffmpeg on PATH, and MediaMTX from scripts/install-mediamtx.sh.');
  this.skip();
}

module.exports = { FolderCamera, HttpCamera, needsRtsp, PASSWORD, RtspCamera, USER };
