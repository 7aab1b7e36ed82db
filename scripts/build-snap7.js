// Compiles the S7 server that a plant flow is tested against, unless that is done. It needs a C++ compiler,
// so it is no development dependency: an install from the git URL would have to build it too.
const { execSync } = require('node:child_process');
const { mkdirSync } = require('node:fs');
const { join } = require('node:path');

const cwd = join(__dirname, '../.cache/snap7');
try {
  require(join(cwd, 'node_modules/node-snap7'));
} catch {
  mkdirSync(cwd, { recursive: true });
  const options = { cwd, stdio: 'inherit', env: { ...process.env, npm_config_build_from_source: 'true' } };
  execSync('npm install --prefix . --ignore-scripts --loglevel=error node-snap7@1.0.9', options);
  execSync('npm rebuild --prefix . node-snap7', options);
}
