const assert = require('node:assert/strict');
const { cpSync, readFileSync } = require('node:fs');
const { TrainedModel } = require('../dist/lib');
const { TASK_NAMES } = require('../dist/lib/tasks/registry');
const { freshFolder } = require('./support/folders');
const { TestMachine } = require('./support/machine');
const { fixture, STORED_MODELS } = require('./support/stored-models');

/** Networks compute in 32 bits, which processors round differently. */
const TOLERANCE = 1e-4;

/** A later release may add to an answer, but must keep all that it had. */
function assertKeeps(actual, stored, path = 'answer') {
  if (typeof stored === 'number') {
    const isClose =
      typeof actual === 'number' && Math.abs(actual - stored) <= TOLERANCE * Math.max(1, Math.abs(stored));
    return assert.ok(isClose, `${path} was ${stored}, and is ${actual}`);
  }
  if (typeof stored !== 'object' || stored === null)
    return assert.equal(actual, stored, `${path} was ${stored}, and is ${actual}`);
  if (Array.isArray(stored)) assert.equal(actual?.length, stored.length, `${path} has another length`);
  for (const [name, part] of Object.entries(stored)) assertKeeps(actual?.[name], part, `${path}.${name}`);
}

describe('files of format 1', () => {
  it('include a model of every task', () =>
    assert.deepEqual(new Set(STORED_MODELS.map(({ task }) => task)), new Set(TASK_NAMES)));

  for (const { name, bytes, cases } of STORED_MODELS) {
    it(`${name} gives the answers that it gave`, async () => {
      const model = await TrainedModel.load(bytes);
      for (const { question, answer } of cases) {
        const { value, reasons, details } = await model.predict(question);
        assertKeeps({ value, reasons: reasons.map(({ code }) => code), details }, answer);
      }
      await model.dispose();
    });
  }

  it('let a compensate node go on with its limits, offsets, history and training set', async () => {
    const { config, next, ...stored } = JSON.parse(readFileSync(fixture('lathe.json')));
    const folder = freshFolder();
    cpSync(fixture('machining'), folder, { recursive: true });
    const machine = new TestMachine(config, folder);
    const { limits, offsets } = (await machine.send('info')).payload;
    const { port, payload: sent, details } = await machine.predict(next);
    const { rows: gathered } = await machine.train();
    await machine.close();
    assertKeeps({ limits, offsets, port, sent, predicted: details.predicted, gathered }, stored);
  });
});
