"""Times Bowhead's encoder and ONNX Runtime in turn, on the default model and one thread each.

Usage: encoder.py PROGRAM, where PROGRAM is built from main.go. Both times include tokenizing.
They are processor time, which other work on the machine disturbs less than the clock's.
"""
import ctypes
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import numpy
import onnxruntime
from tokenizers import Tokenizer

MODEL = Path(os.environ["BOWHEAD_MODELS"]) / "granite-embedding-97m-multilingual-r2"
WORDS = ("the nightly export fails when the orders table is locked by a long migration " * 60).split()
ROUNDS = {16: 200, 64: 100, 256: 30, 512: 15}


def export(path: Path) -> None:
    import torch
    from transformers import AutoModel

    model = AutoModel.from_pretrained(MODEL, attn_implementation="eager", reference_compile=False).float().eval()
    torch.onnx.export(model, (torch.ones(1, 200, dtype=torch.long),), path, dynamo=False, opset_version=17,
                      input_names=["ids"], output_names=["states"], dynamic_axes={"ids": {1: "tokens"}})


def main(program: Path) -> None:
    graph = program.with_suffix(".onnx")
    if not graph.exists():
        export(graph)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options)
    tokenizer = Tokenizer.from_file(str(MODEL / "tokenizer.json"))
    print(f"| Tokens | Bowhead, ms | ONNX Runtime {onnxruntime.__version__}, ms | Ratio |\n|---|---|---|---|")
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ours:
        clock = ctypes.c_int()
        assert ctypes.CDLL(None).clock_getcpuclockid(ours.pid, ctypes.byref(clock)) == 0
        for tokens, rounds in ROUNDS.items():
            text = " ".join(WORDS[:tokens - 2])
            times = []
            for _ in range(rounds):
                start = time.clock_gettime(clock.value)
                print(text, file=ours.stdin, flush=True)
                our_vector = json.loads(ours.stdout.readline())
                our_time = 1000 * (time.clock_gettime(clock.value) - start)
                start = time.thread_time()
                ids = tokenizer.encode(text).ids
                vector = session.run(None, {"ids": numpy.array([ids])})[0][0, 0]
                times.append((our_time, 1000 * (time.thread_time() - start)))
                assert numpy.dot(our_vector, vector) / numpy.linalg.norm(vector) > 0.999, "the two disagree"
            our_time, their_time = map(median, zip(*times))
            print(f"| {len(ids)} | {our_time:.1f} | {their_time:.1f} | {our_time / their_time:.2f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
