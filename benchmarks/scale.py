"""Times builds and searches at a tenth of the corpus, at the whole, and at ten times its size.

    python benchmarks/scale.py CORPUS.jsonl [--largest 5000000]

Beyond the corpus, documents are recombined: one record's title and first half, and another's second half.
Memory is the peak of what the process allocates; mapped index files, which the system can drop, are apart.
Embedding 490,000 passages takes too long for a benchmark, so the row with vectors repeats 2,000 real ones:
the scan is exhaustive, and costs the same whatever they hold. Needs Linux.
"""

import argparse
import json
import multiprocessing
import os
import random
import re
import statistics
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from pathlib import Path
from unittest.mock import patch

from semplex.indexer import update_index
from semplex.indexer.vectors.model import SentenceModel
from semplex.search import Engine

DATA = Path(os.environ.get("SEMPLEX_DATA", Path(__file__).parents[2] / "shared" / "data"))
QUERIES = slice(3000, 3300)  # of trec-questions.txt, which no tuning used
REAL_VECTORS = 2_000


def write_corpus(lines, size, path):
    pick = random.Random(0).choice
    with path.open("w") as file:
        file.writelines(islice(lines, size))
        for number in range(len(lines), size):
            one, other = json.loads(pick(lines)), json.loads(pick(lines))
            first, second = one["text"].split(), other["text"].split()
            text = " ".join(first[: len(first) // 2] + second[len(second) // 2 :])
            print(json.dumps({"_id": f"r{number}", "title": one["title"], "text": text}), file=file)


def measured(function, *arguments):
    """The function's result, its seconds, and the peak megabytes that the process allocated."""
    peak = [0]

    def watch():
        while True:
            peak[0] = max(
                peak[0], int(re.search(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())[1])
            )
            time.sleep(0.02)

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start, peak[0] / 1024


def in_own_process(*arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measured, *arguments).result()


def build_keywords(index, corpus):
    update_index(index, [corpus], knowledge=False, vectors=False)


def build_knowledge(index):
    update_index(index, knowledge=True)


def repeat_vectors(index):
    real, calls, embed = [], count(), SentenceModel.embed_passage

    def repeating(model, text):
        if len(real) < REAL_VECTORS:
            real.append(embed(model, text))
        return real[next(calls) % len(real)]

    with patch.object(SentenceModel, "embed_passage", repeating):
        update_index(index, vectors=True)


def search(index):
    """The median milliseconds of a keyword query, and of a full query with snippets."""
    engine = Engine.open(index)
    queries = (DATA / "queries" / "trec-questions.txt").read_text(errors="replace").splitlines()

    def milliseconds(query, mode):
        start = time.perf_counter()
        for hit in engine.search(query, mode=mode).hits:
            _ = hit.snippet if mode == "full" else hit.id
        return 1e3 * (time.perf_counter() - start)

    for query in queries[:20]:
        milliseconds(query, "full")
    return [
        statistics.median(milliseconds(query, mode) for query in queries[QUERIES])
        for mode in ("keyword", "full")
    ]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="records with _id, title and text")
    parser.add_argument("--largest", type=int, default=5_000_000)
    arguments = parser.parse_args()
    lines = arguments.corpus.open().readlines()
    print("| documents | keyword stage | knowledge stage | keyword query | full query | searching |")
    print("| --- " * 6 + "|")
    for size in sorted({len(lines) // 10, len(lines), arguments.largest} - {0}):
        with tempfile.TemporaryDirectory() as scratch:
            corpus, index = Path(scratch, "corpus.jsonl"), Path(scratch, "index")
            write_corpus(lines, size, corpus)
            stages = in_own_process(build_keywords, index, corpus), in_own_process(build_knowledge, index)
            builds = " | ".join(f"{seconds:.1f} s, {megabytes:,.0f} MB" for _, seconds, megabytes in stages)
            print_row(f"{size:,} | {builds}", index)
            if size == len(lines):
                in_own_process(repeat_vectors, index)
                print_row(f"{size:,}, with vectors | | ", index)


def print_row(opening, index):
    (keyword, full), _, megabytes = in_own_process(search, index)
    print(f"| {opening} | {keyword:.2f} ms | {full:.1f} ms | {megabytes:,.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
