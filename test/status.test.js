const assert = require('node:assert/strict');
const { StatusLine } = require('../dist/nodes/shared/status');
const { eventually } = require('./support/assertions');

describe("a node's status", () => {
  it('shows an answer as it was sent, whatever the next node makes of it', async () => {
    const shown = [];
    const status = new StatusLine({ status: ({ text }) => shown.push(text) }, (key) => key);
    const held = { port: 2, details: { reasons: [{ code: 'stale' }] } };
    status.showResult({ outputs: [{ port: 1, payload: { size: 3 } }] });
    status.showResult({ outputs: [held] });
    held.details.reasons = 'joined into a sentence';
    await eventually(() => shown.length > 1, 'the second status');
    assert.deepEqual(shown, ['size 3', 'stale']);
  });
});
