// Compiles the package into dist/ and resources/, and puts each node's form, help and icon beside its entry file.
const { execFileSync } = require('node:child_process');
const { cpSync, existsSync, globSync, readFileSync, rmSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { buildSync } = require('esbuild');
const { 'node-red': nodeRed } = require('../package.json');
const { copyTrimmedPackages } = require('./trimmed-packages');

const root = join(__dirname, '..');
const tsc = join(dirname(require.resolve('typescript/package.json')), 'bin', 'tsc');

for (const output of ['dist', 'resources']) rmSync(join(root, output), { recursive: true, force: true });
execFileSync(process.execPath, [tsc], { cwd: root, stdio: 'inherit' });
copyTrimmedPackages(root, join(root, 'dist'));

// Only the types that the entry point leads to are public. The others name packages that users do not have.
const publicTypes = new Set([join(root, 'dist/lib/index.d.ts')]);
for (const file of publicTypes) {
  for (const [, path] of readFileSync(file, 'utf8').matchAll(/(?:from |import\()['"](\.[^'"]+)/g)) {
    publicTypes.add(join(dirname(file), `${path}.d.ts`));
  }
}
for (const file of globSync('dist/**/*.d.ts', { cwd: root })) {
  if (!publicTypes.has(join(root, file))) rmSync(join(root, file));
}

const forBrowsers = { absWorkingDir: root, outdir: 'resources', bundle: true, minify: true, target: 'es2022' };
buildSync({ ...forBrowsers, entryPoints: ['nodes/editor/forms.ts', 'nodes/editor/forms.css'] });
buildSync({ ...forBrowsers, entryPoints: ['nodes/editor/panel/panel.ts'], format: 'esm', loader: { '.css': 'text' } });
for (const name of Object.keys(nodeRed.nodes)) {
  const target = join(root, 'dist/nodes', name);
  cpSync(join(root, 'nodes', name), target, { recursive: true, filter: (path) => !path.endsWith('.ts') });
  const icon = join(root, 'icons', `${name}.svg`);
  if (existsSync(icon)) cpSync(icon, join(target, 'icons', `${name}.svg`));
}
