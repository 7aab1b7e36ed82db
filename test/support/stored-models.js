const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { gunzipSync } = require('node:zlib');

const fixture = (name) => join(__dirname, '../fixtures/format-1', name);

/** The models of the first format, each with the questions that it was asked and its answers. */
const STORED_MODELS = readdirSync(fixture('.')).flatMap((file) => {
  const [, name, task] = /^((.+)\.\w+)\.model\.gz$/.exec(file) ?? [];
  if (!name) return [];
  const cases = JSON.parse(readFileSync(fixture(`${name}.json`))).map(({ payload, picture, answer }) => ({
    question: payload ?? readFileSync(fixture(picture)),
    answer,
  }));
  return { name, task, bytes: gunzipSync(readFileSync(fixture(file))), cases };
});

const storedModel = (wanted) => STORED_MODELS.find(({ name }) => name === wanted);

module.exports = { fixture, STORED_MODELS, storedModel };
