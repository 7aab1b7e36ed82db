const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { copyFileSync, mkdirSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { freshFolder } = require('./support/folders');

const ROOT = join(__dirname, '..');
const ALLOWED = {
  'lib/tasks/compensate/down.ts': '../../learners/ridge',
  'lib/tasks/compensate/shared.ts': '../reports',
  'lib/tasks/green-score/own.ts': './grader',
  'lib/service/down.ts': '../models/model-store',
};
const BARRED = {
  'lib/base.ts': './table/cells',
  'lib/learners/up.ts': '../tasks/task',
  'lib/table/across.ts': '../signals/signal',
  'lib/tasks/compensate/across.ts': '../green-score/grader',
  'lib/tasks/compensate/out.ts': '../../../nodes/shared/status',
  'lib/workbench/out.ts': 'node-red',
};

it('the linter bars the imports that run up or across the layers, and no others', () => {
  const cwd = freshFolder();
  copyFileSync(join(ROOT, 'oxlint.config.mts'), join(cwd, 'oxlint.config.mts'));
  for (const [file, imported] of Object.entries({ ...ALLOWED, ...BARRED })) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), `export { name } from '${imported}';\n`);
  }
  const oxlint = join(ROOT, 'node_modules/oxlint/bin/oxlint');
  const { diagnostics } = JSON.parse(spawnSync(process.execPath, [oxlint, '--format=json'], { cwd }).stdout);
  assert.deepEqual(diagnostics.map(({ filename }) => filename).sort(), Object.keys(BARRED));
});
