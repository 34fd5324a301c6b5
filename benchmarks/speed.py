"""Times the keyword stage and keyword search beside tantivy and bm25s, in one run.

    python benchmarks/speed.py CORPUS.jsonl [--rounds 5]

Every build runs in a process of its own, from the file to an index on disk. Searches run on one
thread, from text to the ids of the top 10, with the engines taking turns and no results cached.
"""

import argparse
import json
import multiprocessing
import os
import resource
import shutil
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

import bm25s
import Stemmer
import tantivy

from semplex.indexer import update_index
from semplex.indexer.text.stopwords import ENGLISH
from semplex.search import Engine

DATA = Path(os.environ.get("SEMPLEX_DATA", Path(__file__).parents[2] / "shared" / "data"))
QUERY_FILES = ("keywords", "questions", "long")
STOP_WORDS = sorted(ENGLISH)
K = 10
BUILDS, WARMING_RECORDS = 3, 500


def records(corpus):
    with corpus.open("rb") as lines:
        yield from map(json.loads, lines)


class Semplex:
    @staticmethod
    def build(corpus, folder):
        update_index(folder, [corpus], knowledge=False, vectors=False)

    def __init__(self, corpus, folder):
        self.engine = Engine.open(folder)

    def search(self, queries):
        return [[hit.id for hit in self.engine.search(query, K, "keyword").hits] for query in queries]


class Tantivy:
    """Stores the same text and positions. Hits are its internal numbers, so no stored field is read."""

    @staticmethod
    def analyser():
        builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple()).filter(tantivy.Filter.lowercase())
        return (
            builder.filter(tantivy.Filter.custom_stopword(STOP_WORDS))
            .filter(tantivy.Filter.stemmer("english"))
            .build()
        )

    @classmethod
    def build(cls, corpus, folder):
        schema = tantivy.SchemaBuilder()
        schema.add_text_field("id", stored=True, tokenizer_name="raw")
        schema.add_text_field("text", stored=True, tokenizer_name="english")
        folder.mkdir()
        index = tantivy.Index(schema.build(), str(folder))
        index.register_tokenizer("english", cls.analyser())
        writer = index.writer(heap_size=1_000_000_000)
        for record in records(corpus):
            writer.add_document(
                tantivy.Document(id=record["_id"], text=f"{record['title']} {record['text']}")
            )
        writer.commit()
        writer.wait_merging_threads()

    def __init__(self, corpus, folder):
        self.index = tantivy.Index.open(str(folder))
        self.index.register_tokenizer("english", self.analyser())
        self.searcher = self.index.searcher()
        self.no_operators = str.maketrans(dict.fromkeys("+-!(){}[]^\"'`~*?:\\/<>=", " "))

    def search(self, queries):
        parsed = (
            self.index.parse_query_lenient(query.lower().translate(self.no_operators), ["text"])[0]
            for query in queries
        )
        return [
            [address.doc for _, address in self.searcher.search(query, K, count=False).hits]
            for query in parsed
        ]


class Bm25s:
    """The numba backend, given each file of queries as one batch, which is its fastest way."""

    @staticmethod
    def tokenize(texts, **options):
        return bm25s.tokenize(
            texts, stopwords=STOP_WORDS, stemmer=Stemmer.Stemmer("english"), show_progress=False, **options
        )

    @classmethod
    def build(cls, corpus, folder):
        model = bm25s.BM25(backend="numba")
        model.index(
            cls.tokenize([f"{one['title']} {one['text']}" for one in records(corpus)]), show_progress=False
        )
        model.save(folder, show_progress=False)

    def __init__(self, corpus, folder):
        self.model = bm25s.BM25.load(folder, show_progress=False)

    def search(self, queries):
        return self.model.retrieve(
            self.tokenize(queries, return_ids=False), k=K, n_threads=1, show_progress=False
        )


ENGINES = {"semplex": Semplex, "tantivy": Tantivy, "bm25s": Bm25s}


def add_knowledge(corpus, folder):
    update_index(folder, knowledge=True)


def measured(build, corpus, folder, warming):
    for step, *arguments in warming:
        step(*arguments)
    start = time.perf_counter()
    build(corpus, folder)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def time_builds(corpus, scratch):
    """The median of BUILDS turns. Each process first builds a small index, to load its code."""
    small, warm = scratch / "small.jsonl", scratch / "warm"
    with corpus.open("rb") as lines:
        small.write_bytes(b"".join(islice(lines, WARMING_RECORDS)))
    builds = {name: (scratch / name, [engine.build]) for name, engine in ENGINES.items()}
    builds["semplex, knowledge stage"] = scratch / "semplex", [Semplex.build, add_knowledge]
    results = {name: [] for name in builds}
    for _ in range(BUILDS):
        for name in ENGINES:
            shutil.rmtree(scratch / name, ignore_errors=True)
        for name, (folder, steps) in builds.items():
            shutil.rmtree(warm, ignore_errors=True)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                warming = [(step, small, warm) for step in steps]
                results[name].append(pool.submit(measured, steps[-1], corpus, folder, warming).result())
    print("| build | seconds | peak MB |\n| --- | --- | --- |")
    for name, runs in results.items():
        seconds, megabytes = map(statistics.median, zip(*runs, strict=True))
        print(f"| {name} | {seconds:.1f} | {megabytes:,.0f} |", flush=True)


def time_searches(corpus, scratch, rounds):
    engines = {name: engine(corpus, scratch / name) for name, engine in ENGINES.items()}
    print(f"\n| queries a second | {' | '.join(engines)} | ratio to the best peer |\n|{' --- |' * 5}")
    for file in QUERY_FILES:
        queries = (DATA / "queries" / f"{file}.txt").read_text().splitlines()
        rates = {name: [] for name in engines}
        for _ in range(1 + rounds):  # the first round warms up
            for name, engine in engines.items():
                start = time.perf_counter()
                engine.search(queries)
                rates[name].append(len(queries) / (time.perf_counter() - start))
        ours, *peers = medians = [statistics.median(found[1:]) for found in rates.values()]
        print(
            f"| {file}.txt | {' | '.join(f'{rate:,.0f}' for rate in medians)} | {ours / max(peers):.2f} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="records with _id, title and text")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        time_builds(arguments.corpus, Path(folder))
        time_searches(arguments.corpus, Path(folder), arguments.rounds)


if __name__ == "__main__":
    main()
