#!/usr/bin/env bash
# Benchmarks of recall by meaning:
#   bench/meaning/run.sh encoder           the encoder beside ONNX Runtime (installs PyTorch to export the model)
#   bench/meaning/run.sh recall CORPUS...  hybrid recall beside FTS5, at 100,000 turns
set -euo pipefail
from=$PWD
cd "$(dirname "$0")/../.."
source scripts/needs.sh
here=$PWD/bench/meaning

need_bowhead
export BOWHEAD_MODELS=${BOWHEAD_MODELS:-$tools/models} ORT_DISABLE_TELEMETRY=1
"$BOWHEAD_BIN" --home "$tools/home" model pull >/dev/null

case ${1:-} in
encoder)
  [[ -d $tools/onnx ]] || micromamba create --quiet --yes --root-prefix "$tools/mamba" --prefix "$tools/onnx" \
    --override-channels --channel conda-forge python=3.12 pip pytorch-cpu transformers=4 >/dev/null
  "$tools/onnx/bin/python" -m pip install --quiet onnx onnxruntime
  go build -o "$tools/bin/encoder" ./bench/meaning
  "$tools/onnx/bin/python" "$here/encoder.py" "$tools/bin/encoder"
  ;;
recall)
  cd "$from"
  python3 "$here/recall.py" "${@:2}"
  ;;
*) fail "Name a benchmark: encoder, or recall CORPUS..." ;;
esac
