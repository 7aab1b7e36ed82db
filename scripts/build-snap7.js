// Compiles the S7 server that a plant flow is tested against, unless that is done. It needs a C++ compiler.
const { execSync } = require('node:child_process');

try {
  require('node-snap7');
} catch {
  execSync('npm rebuild node-snap7 --build-from-source', { stdio: 'inherit' });
}
