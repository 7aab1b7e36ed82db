const assert = require('node:assert/strict');
const { eventually } = require('./assertions');

/** Does what the Train button does in the form of a running example's node. `settings` are typed in first. */
async function trainInForm({ url }, name, settings = {}) {
  const flows = await (await fetch(`${url}/flows`)).json();
  const node = { ...flows.find((each) => each.name === name), ...settings };
  const ask = async (route) => {
    const response = await fetch(`${url}/machining/${node.type}/${route}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ node }),
    });
    const text = await response.text();
    assert.ok(response.ok, text);
    return JSON.parse(text || '{}');
  };
  await ask('train');
  await eventually(async () => {
    const { version, error } = await ask('training');
    assert.equal(error, undefined);
    return version;
  }, 'the training');
}

module.exports = { trainInForm };
