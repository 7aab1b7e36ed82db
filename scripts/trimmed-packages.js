// These packages take 250 MB, of which 20 are ever loaded: the rest is for browsers, debuggers and their own tools.
// The loaded files go unchanged into dist/node_modules, where Node finds them first, so users install none of the rest.
const { cpSync, readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { buildSync } = require('esbuild');

const PACKAGES = [
  '@tensorflow/tfjs-backend-cpu',
  '@tensorflow/tfjs-core',
  '@tensorflow/tfjs-layers',
  'onnx-proto',
  'onnxruntime-web',
  // protobufjs asks for it in a way that esbuild cannot see.
  'long',
];
/** Opened by path. */
const ENGINE_FILES = ['mjs', 'wasm'].map((type) => `node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.${type}`);
/** TensorFlow.js asks for it only to download a model. */
const NEVER_LOADED = ['node-fetch'];

function loadedFiles(root) {
  const { metafile } = buildSync({
    absWorkingDir: root,
    stdin: { contents: PACKAGES.map((name) => `require('${name}');`).join(''), resolveDir: root },
    external: NEVER_LOADED,
    platform: 'node',
    // As Node does, which knows no 'module' condition.
    conditions: [],
    preserveSymlinks: true,
    bundle: true,
    metafile: true,
    write: false,
    logLevel: 'error',
  });
  return [...Object.keys(metafile.inputs).filter((path) => path !== '<stdin>'), ...ENGINE_FILES];
}

const packageOf = (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)[0];

/** Each package.json on the way to a file, since they say which kind of module it is. */
function manifestsAbove(root, file) {
  const folders = file.split('/').map((_, depth, parts) => parts.slice(0, depth).join('/'));
  return folders
    .filter((folder) => folder.startsWith(packageOf(file)) && readdirSync(join(root, folder)).includes('package.json'))
    .map((folder) => `${folder}/package.json`);
}

function copyTrimmedPackages(root, target) {
  const copy = (path) => cpSync(join(root, path), join(target, path));
  const files = loadedFiles(root);
  new Set([...files, ...files.flatMap((file) => manifestsAbove(root, file))]).forEach(copy);
  for (const folder of new Set(files.map(packageOf))) {
    const notices = readdirSync(join(root, folder)).filter((name) => /^(licen[cs]e|notice)/i.test(name));
    for (const name of notices) copy(`${folder}/${name}`);
    if (notices.length > 0) continue;
    // Such a package names its licence and its copyright holder, but has no copy of the terms.
    for (const licence of JSON.parse(readFileSync(join(root, folder, 'package.json'))).license.split(' AND ')) {
      cpSync(join(__dirname, 'licences', `${licence}.txt`), join(target, folder, `LICENSE-${licence}.txt`));
    }
  }
}

module.exports = { copyTrimmedPackages };
