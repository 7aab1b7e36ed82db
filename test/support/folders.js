const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const root = mkdtempSync(join(tmpdir(), 'machining-test-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

/** An empty folder that goes when the tests end. */
const freshFolder = () => mkdtempSync(join(root, 'case-'));

module.exports = { freshFolder };
