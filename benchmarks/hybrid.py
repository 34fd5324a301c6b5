"""Times a full build and a full query beside txtai's hybrid search, in one run.

    python benchmarks/hybrid.py --txtai PYTHON

PYTHON is an interpreter that has txtai, which needs other versions of some libraries than semplex does.
Each engine lives in a process of its own, has loaded its model before the clock starts, and answers in turn.
semplex returns ten hits with snippets; txtai stores no text, and returns ids.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DATA = Path(os.environ.get("SEMPLEX_DATA", Path(__file__).parents[2] / "shared" / "data"))
COLLECTIONS = ("cranfield", "npl")
ROUNDS = 3


def read(path):
    return list(map(json.loads, path.read_text().splitlines()))


def semplex_engine(scratch):
    from semplex.indexer import update_index
    from semplex.indexer.vectors.hub import FORMAT_1_MODEL  # MiniLM, as txtai has
    from semplex.search import Engine

    def build(source):
        update_index(scratch / source.name, [source], vectors=True, model=FORMAT_1_MODEL)
        engine = Engine.open(scratch / source.name)
        return lambda query: [(hit.id, hit.snippet) for hit in engine.search(query).hits]

    build(Path(__file__).parents[1] / "corpora" / "sample" / "articles")("how do wings stall?")
    return build


def txtai_engine(scratch):
    from txtai import Embeddings

    embeddings = Embeddings(path="sentence-transformers/all-MiniLM-L6-v2", hybrid=True)

    def build(source):
        embeddings.index(
            (one["_id"], f"{one['title']} {one['text']}") for one in read(source / "corpus.jsonl")
        )
        embeddings.save(str(scratch / source.name))
        return lambda query: embeddings.search(query, 10)

    return build


def work(name):
    """Obey lines of ["build", folder] or ["search", queries], and answer each with its timings."""
    with tempfile.TemporaryDirectory() as scratch:
        build = {"semplex": semplex_engine, "txtai": txtai_engine}[name](Path(scratch))
        print("[]", flush=True)
        search = None
        for order, argument in map(json.loads, sys.stdin):
            times = []
            for item in argument if order == "search" else [argument]:
                start = time.perf_counter()
                if order == "search":
                    search(item)
                else:
                    search = build(Path(item))
                times.append(time.perf_counter() - start)
            print(json.dumps(times), flush=True)


def ask(process, *order):
    print(json.dumps(order), file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


def compare(ours, theirs):
    print("| work | semplex | txtai | ratio |\n| --- | --- | --- | --- |")
    for name in COLLECTIONS:
        folder = DATA / "judged" / name
        (mine,), (peer,) = (ask(process, "build", str(folder)) for process in (ours, theirs))
        print(f"| {name}: build, seconds | {mine:.1f} | {peer:.1f} | {peer / mine:.1f} |", flush=True)
        queries = [query["text"] for query in read(folder / "queries.jsonl")]
        rounds = [[ask(process, "search", queries) for process in (ours, theirs)] for _ in range(1 + ROUNDS)]
        mine, peer = (1e3 * statistics.median(t for one in rounds[1:] for t in one[side]) for side in (0, 1))
        print(f"| {name}: median query, ms | {mine:.1f} | {peer:.1f} | {peer / mine:.1f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--txtai", default=sys.executable, metavar="PYTHON")
    parser.add_argument("--work", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.work:
        work(arguments.work)
        return
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.executable, __file__, "--work", "semplex"], **pipes) as ours,
        subprocess.Popen([arguments.txtai, __file__, "--work", "txtai"], **pipes) as theirs,
    ):
        ours.stdout.readline()
        theirs.stdout.readline()
        compare(ours, theirs)


if __name__ == "__main__":
    main()
