#!/usr/bin/env bash
# Builds @tensorflow/tfjs-node against conda-forge's libtensorflow, so that the tests and the benchmark
# can use it where its own installer cannot download. Needs Linux, micromamba and a C++ compiler.
set -euo pipefail
cd "$(dirname "$0")/.."

libtensorflow="${XDG_CACHE_HOME:-$HOME/.cache}/node-red-machining/libtensorflow"
[ -e "$libtensorflow/lib/libtensorflow.so" ] ||
  micromamba create --yes --quiet --prefix "$libtensorflow" --channel conda-forge 'libtensorflow=2.15.0=cpu*'

# A prefix of its own keeps npm from pruning it, and from touching the lock file.
prefix="$PWD/.cache/tfjs-node"
mkdir -p "$prefix"
npm install --prefix "$prefix" --ignore-scripts @tensorflow/tfjs-node@4.22.0
addon="$prefix/node_modules/@tensorflow/tfjs-node"
mkdir -p "$addon/deps"
ln -sfn "$libtensorflow/include" "$addon/deps/include"
ln -sfn "$libtensorflow/lib" "$addon/deps/lib"
compgen -G "$addon/lib/*/tfjs_binding.node" >/dev/null || npm explore --prefix "$prefix" @tensorflow/tfjs-node -- \
  "$prefix/node_modules/.bin/node-pre-gyp" rebuild --build-from-source --loglevel=error
ln -sfn "$addon" node_modules/@tensorflow/tfjs-node
