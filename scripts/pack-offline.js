// Packs the package with all that it depends on, for a machine that cannot reach a registry. See docs/install.md.
const { execSync } = require('node:child_process');
const { cpSync, globSync, mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { basename, dirname, join, resolve } = require('node:path');
const { parseArgs } = require('node:util');
const { scripts: _scripts, devDependencies: _tools, ...manifest } = require('../package.json');

const root = join(__dirname, '..');
const text = (value) => ({ type: 'string', default: value });
const { os, cpu, libc, out } = parseArgs({
  options: { os: text(process.platform), cpu: text(process.arch), libc: text('glibc'), out: text('.') },
}).values;

const staging = mkdtempSync(join(tmpdir(), 'machining-offline-'));
process.on('exit', () => rmSync(staging, { recursive: true, force: true }));
const npm = (command) =>
  execSync(`npm ${command} --ignore-scripts --loglevel=error`, { cwd: staging, encoding: 'utf8' }).trim();
const writeManifest = (fields) => writeFileSync(join(staging, 'package.json'), JSON.stringify(fields, null, 2));

// The lock file gives the releases that were tested.
for (const path of [...manifest.files, 'README.md', 'LICENSE', 'package-lock.json']) {
  cpSync(join(root, path), join(staging, path), { recursive: true });
}
// The native engine has no build for musl.
if (libc === 'musl') manifest.optionalDependencies = {};
writeManifest(manifest);
npm(`install --prefer-offline --include=optional --os=${os} --cpu=${cpu} --libc=${libc}`);

// It brings the binaries of every platform.
for (const folder of globSync('node_modules/onnxruntime-node/bin/*/*/*', { cwd: staging })) {
  if (basename(dirname(folder)) !== os || basename(folder) !== cpu) rmSync(join(staging, folder), { recursive: true });
}

writeManifest({
  ...manifest,
  bundleDependencies: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
});
const packed = npm('pack');
const target = resolve(out, packed.replace(/\.tgz$/, `-${os}-${cpu}${libc === 'musl' ? '-musl' : ''}.tgz`));
cpSync(join(staging, packed), target);
console.log(target);
