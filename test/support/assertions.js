const assert = require('node:assert/strict');
const { setTimeout } = require('node:timers/promises');

function assertClose(actual, expected, tolerance) {
  const [got, wanted] = [actual, expected].map((value) => (typeof value === 'number' ? [value] : Array.from(value)));
  assert.equal(got.length, wanted.length);
  got.forEach((value, i) =>
    assert.ok(
      Math.abs(value - wanted[i]) <= tolerance,
      `${value} is not within ${tolerance} of ${wanted[i]} (at ${i})`,
    ),
  );
}

function hasTfjsNode() {
  try {
    return Boolean(require.resolve('@tensorflow/tfjs-node'));
  } catch {
    return false;
  }
}

/** A mocha hook that skips its tests, and says so, where tfjs-node is absent. CI must have it. */
function needsTfjsNode() {
  if (hasTfjsNode()) return;
  assert.ok(!process.env.REQUIRE_TFJS_NODE, '@tensorflow/tfjs-node is not installed');
  console.log('    NOT TESTED: @tensorflow/tfjs-node is not installed. scripts/build-tfjs-node.sh builds it.');
  this.skip();
}

const reasonCodes = (answer) => answer.details.reasons.map(({ code }) => code);

/** Waits until `check` gives something true, and gives that. */
async function eventually(check, what) {
  for (let attempt = 0; attempt < 1000; attempt++) {
    const result = await check();
    if (result) return result;
    await setTimeout(40);
  }
  assert.fail(`Gave up waiting for ${what}`);
}

module.exports = { assertClose, eventually, needsTfjsNode, reasonCodes };
