// The three camera flows, between a simulated PLC and simulated cameras.
const assert = require('node:assert/strict');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout } = require('node:timers/promises');
const { partJpeg } = require('../../demo/part-picture');
const { seededRandom } = require('../../dist/lib/random');
const { eventually } = require('../support/assertions');
const { FolderCamera, HttpCamera, needsRtsp, PASSWORD, RtspCamera, USER } = require('../support/cameras');
const { freshFolder } = require('../support/folders');
const { trainInForm } = require('../support/form-training');
const { PASS, REJECT, startGatePlc } = require('../support/gate-plc');
const { runExample } = require('../support/plant');

const CAMERAS = [
  {
    kind: 'http',
    Camera: HttpCamera,
    login: ['snapshot', { user: USER, password: PASSWORD }],
    whenStopped: /ECONNREFUSED/,
    whenRefused: /status 401/,
  },
  {
    kind: 'rtsp',
    Camera: RtspCamera,
    login: ['Camera check: RTSP', { CAMERA_PASSWORD: PASSWORD }],
    whenStopped: /no picture/,
    whenRefused: /no picture/,
  },
  { kind: 'folder', Camera: FolderCamera, whenStopped: /no verdict in time/ },
];

/** A user folder where the login has been typed into the editor, since no flow file holds one. */
function userDirWith(example, [name, credentials] = []) {
  const userDir = freshFolder();
  if (!name) return userDir;
  const { id } = require(`../../examples/${example}`).find((node) => (node.name ?? node.label) === name);
  writeFileSync(join(userDir, 'flows_cred.json'), JSON.stringify({ [id]: credentials }));
  return userDir;
}

for (const { kind, Camera, login, whenStopped, whenRefused } of CAMERAS) {
  describe(`the flow camera-${kind}`, () => {
    const random = seededRandom(5);
    const camera = new Camera();
    const mayPass = new Set();
    // Ids need both of their words.
    let lastPart = 70_000;
    let plc, flow;

    const pictureOf = (defect) => partJpeg(random, { width: 160, defect });
    const resultsOf = (part) => plc.results.filter((result) => result.part === part);

    async function present(defect) {
      const part = ++lastPart;
      await camera.see(part, await pictureOf(defect));
      plc.show(part);
      return part;
    }

    async function resultOf(part) {
      const result = await eventually(() => resultsOf(part)[0], `the result of part ${part}`);
      const { why } = await flow.next('verdicts', (shown) => shown.part === part);
      return { ...result, why };
    }

    /** A busy computer may time out first, so a part may need another try to be rejected for this reason. */
    const rejects = (reason, defect) =>
      eventually(async () => {
        const { verdict, why } = await resultOf(await present(defect));
        assert.equal(verdict, REJECT);
        if (!reason.test(why)) assert.match(why, /in time/);
        return reason.test(why);
      }, `a reject for ${reason}`);

    /** One good part in twenty is stopped by design. */
    async function passesGoodParts() {
      const whys = [];
      while (whys.length < 6) {
        mayPass.add(lastPart + 1);
        const { verdict, why } = await resultOf(await present());
        if (verdict === PASS) return;
        whys.push(why);
      }
      assert.fail(whys.join('\n'));
    }

    async function polled() {
      const { reads } = plc;
      await eventually(() => plc.reads > reads + 1, 'the flow to read the PLC');
    }

    if (kind === 'rtsp') before(needsRtsp);
    before(async () => {
      const example = `plant/camera-${kind}.json`;
      plc = await startGatePlc();
      await camera.start();
      const env = { PLC_PORT: plc.port, TIMEOUT_SECONDS: 3, ...camera.env };
      flow = await runExample(example, { env, userDir: userDirWith(example, login) });
      await polled();
    });
    afterEach('no other part has passed', () => {
      const passed = plc?.results.filter(({ part, verdict }) => verdict !== REJECT && !mayPass.has(part));
      assert.deepEqual(passed ?? [], []);
    });
    after(async () => {
      camera.stalled = false;
      await flow?.stop();
      await Promise.all([plc?.stop(), camera.stop()]);
    });

    it('rejects every part until it is trained, and raises the alarm', async () => {
      for (let i = 0; i < 4; i++) await rejects(/trained/);
      assert.deepEqual([plc.results[0].alarm, plc.results.at(-1).alarm], [0, 1]);
    });

    it('learns from the parts that it gathers, and then tells good from bad', async function () {
      this.timeout(120_000);
      await flow.click('gather good parts');
      for (let i = 0; i < 20; i++) await rejects(/gathered/);
      assert.equal(plc.results.at(-1).alarm, 0);
      await trainInForm(flow, 'inspect');
      await flow.click('inspect parts');
      await passesGoodParts();
      await rejects(/score/, 'rust');
    });

    it('passes nothing from a camera that froze on a good part', async () => {
      await passesGoodParts();
      // A camera that runs freely has moved on from the frame that was inspected.
      if (kind !== 'folder') camera.frame();
      camera.frozen = true;
      await rejects(/frozen/, 'rust');
      await rejects(/frozen/, 'rust');
      camera.frozen = false;
    });

    it('rejects while the camera is off, and recovers', async () => {
      await camera.stop();
      await rejects(whenStopped);
      await camera.start();
      await passesGoodParts();
    });

    if (whenRefused) {
      it('rejects when the password is wrong', async () => {
        const restartWith = async (password) => {
          await camera.stop();
          camera.password = password;
          await camera.start();
        };
        await restartWith('another');
        await rejects(whenRefused);
        if (kind === 'rtsp') assert.doesNotMatch(await flow.next('ffmpeg says', (text) => /401/.test(text)), /only/);
        await restartWith(PASSWORD);
      });
    }

    it('rejects when the camera hangs, and does not take that back', async () => {
      camera.stalled = true;
      const part = await present();
      assert.equal((await resultOf(part)).verdict, REJECT);
      camera.stalled = false;
      // Time for the picture to arrive after all.
      await setTimeout(1000);
      assert.equal(resultsOf(part).length, 1);
    });

    // A stream keeps no picture that could come late.
    if (kind !== 'rtsp') {
      it('does not take a late pass for the next part', async () => {
        await eventually(async () => {
          if (kind === 'http') camera.picturesLeft = 1;
          else camera.stalled = true;
          const good = await present();
          await polled();
          // Unless the first picture was enough to stop it.
          await eventually(() => camera.stalled || resultsOf(good)[0], 'the last picture to be held back');
          const bad = await present('rust');
          await polled();
          camera.stalled = false;
          assert.equal((await resultOf(bad)).verdict, REJECT);
          if (resultsOf(good).length > 0) return false;
          return (await flow.next('not written', ({ part }) => part === good)).verdict === 'pass';
        }, 'a late pass');
      });
    }

    if (kind === 'folder') {
      it('rejects a file that stays half-written, and passes over other names', async () => {
        camera.stop();
        await camera.see(0, await pictureOf());
        const picture = await camera.jpeg();
        const part = await present();
        await polled();
        writeFileSync(`${camera.pathOf(part)}.tmp`, picture);
        writeFileSync(camera.pathOf(part), picture.subarray(0, picture.length / 2));
        assert.match((await resultOf(part)).why, /cut short/);
        camera.start();
      });
    }

    it('recovers when the PLC is stopped during an inspection', async () => {
      await present('rust');
      await polled();
      await plc.stop();
      await setTimeout(1000);
      await plc.start();
      await polled();
      await passesGoodParts();
      await rejects(/score/, 'rust');
    });
  });
}
