#!/usr/bin/env bash
# Times the browser page on a large store. See docs/speed.md.
# Usage: bench/page/run.sh [NOTES]
set -euo pipefail

cd "$(dirname "$0")/../.."
source scripts/needs.sh
{ need_node_modules && need_chromium && need_bowhead; } >&2
exec node bench/page/main.js "$@"
