const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const { 'node-red': manifest } = require('../package.json');

const read = (node, language, kind) =>
  readFileSync(require.resolve(`../nodes/${node}/locales/${language}/${node}.${kind}`), 'utf8');

/** Each key, with the marks that its text is to be filled in at. */
const outline = (words) =>
  typeof words === 'string'
    ? (words.match(/\{\w+\}/g) ?? []).sort()
    : Object.fromEntries(Object.entries(words).map(([key, each]) => [key, outline(each)]));

describe('the Chinese texts', () => {
  it('have every key and mark of the English catalogue', () => {
    const [chinese, english] = ['zh-CN', 'en-US'].map((language) =>
      JSON.parse(read('machining-settings', language, 'json')),
    );
    assert.deepEqual(outline(chinese), outline(english));
  });

  it('have help for every node, with the same properties and codes', () => {
    for (const node of Object.keys(manifest.nodes)) {
      const codes = (language) => new Set(read(node, language, 'html').match(/(?<=<code\s*>)[\w.]+(?=<)/g));
      assert.deepEqual(codes('zh-CN'), codes('en-US'), node);
    }
  });
});
