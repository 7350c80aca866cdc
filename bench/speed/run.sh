#!/usr/bin/env bash
# Times Bowhead, by words alone, beside SQLite FTS5. See docs/speed.md.
# Usage: bench/speed/run.sh CORPORA [SIZE]...
set -euo pipefail

caller=$PWD
cd "$(dirname "$0")/../.."
source scripts/needs.sh
main=$PWD/bench/speed/main.js
need_node >&2
need_bowhead

cd "$caller"
exec node --disable-warning=ExperimentalWarning "$main" "$@"
