"""Times a warm hybrid memory_recall over MCP and an in-process FTS5 search in turn, at 100,000 turns.

Usage: recall.py CORPUS..., folders in the format of `bowhead eval`. Needs Linux, for the memory figures.
The corpora's texts fill the store, with a fifth of the words exchanged. Only the first 2,000 are
embedded; their vectors are repeated for the rest, which costs a search the same.
"""
import json
import os
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import quantiles
from typing import Any

SIZE, EMBEDDED, QUESTIONS = 100_000, 2000, 200
# Such a question is about 16 tokens, with the two special ones.
QUESTION_WORDS = range(11, 14)
# FTS5 is several times slower if it is given these.
COMMON = set("""what when where which who how is are was be do does did has have
                a an the and at for in of on to with it his her s""".split())


def field(corpora: list[str], file: str, name: str) -> list[str]:
    return [json.loads(line)[name] for corpus in corpora for line in (Path(corpus) / file).read_text("utf-8").splitlines()]


def timed(action: Callable[..., Any], *args: Any) -> float:
    start = time.perf_counter()
    assert action(*args), f"no result for {args}"
    return 1000 * (time.perf_counter() - start)


def bowhead(*args: str) -> str:
    return subprocess.run([os.environ["BOWHEAD_BIN"], *args], check=True, stdout=subprocess.PIPE, text=True).stdout


def fill(texts: list[str]) -> None:
    def load(numbers: range) -> None:
        lines = (json.dumps({"id": f"t{n}", "level": "turn", "session": f"s{n // 25}", "content": texts[n]}) for n in numbers)
        Path("turns.jsonl").write_text("\n".join(lines))
        bowhead("import", "turns.jsonl")

    load(range(EMBEDDED))
    print(f"index: {1000 * EMBEDDED / timed(bowhead, 'index'):.0f} turns a second")
    load(range(EMBEDDED, SIZE))
    with closing(sqlite3.connect("home/bowhead.db")) as db, db:
        db.execute("UPDATE head SET change = change + 1")
        db.execute("""INSERT INTO vectors SELECT m.num, v.scope, v.reader, v.is_turn, v.model, head.change, v.vector
                      FROM head, memories m JOIN vectors v ON v.num = 1 + m.num % :n WHERE m.num > :n""", {"n": EMBEDDED})
        assert db.execute("SELECT count(*) FROM vectors").fetchone() == (SIZE,)
    bowhead("index")


def measure(texts: list[str], questions: list[str]) -> None:
    fts = sqlite3.connect(":memory:")
    fts.execute("CREATE VIRTUAL TABLE turns USING fts5(text, tokenize=porter)")
    fts.executemany("INSERT INTO turns VALUES (?)", zip(texts))

    def by_fts(question: str) -> list[Any]:
        terms = [json.dumps(word, ensure_ascii=False) for word in re.findall(r"\w+", question.lower()) if word not in COMMON]
        return fts.execute("SELECT text FROM turns(?) ORDER BY rank LIMIT 10", [" OR ".join(terms)]).fetchall()

    with subprocess.Popen([os.environ["BOWHEAD_BIN"], "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        def call(method: str, **params: Any) -> Any:
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"]

        def by_bowhead(question: str) -> list[Any]:
            return call("tools/call", name="memory_recall", arguments={"query": question})["structuredContent"]["entries"]

        call("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "bench", "version": "1"})
        for question in questions[:20]:
            by_bowhead(question)
        columns = zip(*[(timed(by_bowhead, question), timed(by_fts, question)) for question in questions])
        peak = int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1])
    for name, column in zip(["hybrid recall", "FTS5"], columns):
        cuts = quantiles(column, n=100)
        print(f"{name}: {cuts[49]:.1f} ms at p50, {cuts[94]:.1f} ms at p95")
    print(f"peak resident memory, indexes built from the database: {peak * 1024 / 1e6:.0f} MB")
    assert any(entry["score"].get("meaning") for entry in json.loads(bowhead("recall", "--json", questions[0]))["entries"]), "no meaning"
    print(f"one-shot command: {quantiles([timed(bowhead, 'recall', question) for question in questions[:11]], n=2)[0]:.0f} ms at p50")


def main(corpora: list[str]) -> None:
    chance = random.Random(0)
    originals = [text.split() for text in field(corpora, "memories.jsonl", "content")]
    words = [word for original in originals for word in original]
    texts = [" ".join(word if chance.randrange(5) else chance.choice(words) for word in originals[n % len(originals)]) for n in range(SIZE)]
    questions = [question for question in field(corpora, "questions.jsonl", "query") if len(question.split()) in QUESTION_WORDS]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["BOWHEAD_HOME"] = os.path.join(folder, "home")
        fill(texts)
        measure(texts, chance.choices(questions, k=QUESTIONS))


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
