// Real data to time, if CASES names a folder. Each <node>/<case>/ in it has train.csv.gz or a folder train/, and a
// case.json with the node's `config` and, as the keys of `peers`, the methods to compare with.
const { existsSync, globSync, readFileSync, writeFileSync } = require('node:fs');
const { basename, dirname, join } = require('node:path');
const { gunzipSync } = require('node:zlib');
const { freshFolder } = require('../test/support/folders');

function dataIn(folder) {
  if (existsSync(join(folder, 'train'))) return join(folder, 'train');
  const filename = join(freshFolder(), 'train.csv');
  writeFileSync(filename, gunzipSync(readFileSync(join(folder, 'train.csv.gz'))));
  return filename;
}

const ownCases = (type) =>
  (process.env.CASES ? globSync(join(process.env.CASES, type, '*/case.json')) : []).map((file) => {
    const { config, peers } = JSON.parse(readFileSync(file));
    return {
      type,
      name: basename(dirname(file)),
      config,
      filename: dataIn(dirname(file)),
      peers: peers && Object.keys(peers),
    };
  });

module.exports = { ownCases };
