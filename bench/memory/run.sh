#!/usr/bin/env bash
# Compares DSH memory plugins in the real DSH. See --help, and docs/benchmark.md.
set -euo pipefail

caller=$PWD
cd "$(dirname "$0")/../.."
source scripts/needs.sh
main=$PWD/bench/memory/main.js

{
  need_node
  if [[ " $* " == *" --execute "* ]]; then
    need_dsh
    need_bowhead
    "$BOWHEAD_BIN" setup dsh --pack "$tools/dsh-bowhead.tgz" >/dev/null
  fi
} >&2

cd "$caller"
exec node "$main" "$@"
