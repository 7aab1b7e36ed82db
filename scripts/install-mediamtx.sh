#!/usr/bin/env bash
# Installs the RTSP server that a plant flow is tested against, unless that is done. Needs micromamba.
set -euo pipefail

prefix="${XDG_CACHE_HOME:-$HOME/.cache}/node-red-machining/mediamtx"
[ -x "$prefix/bin/mediamtx" ] ||
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge mediamtx
