"""Prints nDCG@10 of keyword mode, full mode and bm25s on the judged collections, as a Markdown table.

    python benchmarks/ranking.py [--cache FOLDER]

The collections are the BEIR folders in $SEMPLEX_DATA/judged. The questions about Python's
documentation get a column of their own, outside the mean. bm25s ranks the titles and text that
semplex extracted, with the same stemmer and stop words.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from statistics import fmean

import bm25s
import Stemmer

from semplex.indexer import update_index
from semplex.indexer.stopwords import ENGLISH
from semplex.search import Engine
from semplex.search.evaluation import Ranking, Run, evaluate, read_queryset, score_run

DATA = Path(os.environ.get("SEMPLEX_DATA", Path(__file__).parents[2] / "shared" / "data"))
PYTHON_QUESTIONS = DATA / "questions" / "python-docs"
PYTHON_DOCS = Path("/usr/share/doc/python3.11/html")  # Debian's python3.11-doc
K = 10
METRIC = f"nDCG@{K}"
SYSTEMS = ("bm25s", "keyword", "full")


def tokenize(texts, **options):
    stemmer = Stemmer.Stemmer("english")
    return bm25s.tokenize(texts, stopwords=sorted(ENGLISH), stemmer=stemmer, show_progress=False, **options)


def whole_text(document):
    text = "\n\n".join(passage.text for passage in document.passages)
    return text if text.startswith(document.title) else f"{document.title}\n\n{text}"


def run_bm25s(engine, queries):
    ids = [engine.snapshot.identify(number) for number in engine.snapshot.live.nonzero()[0].tolist()]
    model = bm25s.BM25()
    model.index(tokenize([whole_text(engine.document(id)) for id in ids]), show_progress=False)
    found = model.retrieve(tokenize(list(queries.values()), return_ids=False), k=K, show_progress=False)
    rankings = {
        query: Ranking([ids[row] for row in rows[scores > 0]], scores[scores > 0])
        for query, rows, scores in zip(queries, found.documents, found.scores, strict=True)
    }
    return Run("bm25s", "keyword", ("keyword",), rankings)


def measure(source, questions, cache):
    """Each system's score on one collection."""
    print(f"Measuring {questions.name}", file=sys.stderr)
    update_index(cache / questions.name, [source])
    engine, queryset = Engine.open(cache / questions.name), read_queryset(questions)
    judged = {query: queryset.queries[query] for query in queryset.judgments}
    evaluations = {mode: evaluate(engine, queryset, mode, depth=K) for mode in ("keyword", "full")}
    evaluations["bm25s"] = score_run(run_bm25s(engine, judged), queryset.judgments)
    return {system: evaluation.metrics[METRIC] for system, evaluation in evaluations.items()}


def measure_all(collections, cache):
    """The table's columns, by name."""
    columns = {folder.name: measure(folder, folder, cache) for folder in collections}
    columns["mean"] = {system: fmean(column[system] for column in columns.values()) for system in SYSTEMS}
    if PYTHON_DOCS.is_dir() and PYTHON_QUESTIONS.is_dir():
        columns[PYTHON_QUESTIONS.name] = measure(PYTHON_DOCS, PYTHON_QUESTIONS, cache)
    else:
        print(f"Skipped python-docs, which needs {PYTHON_DOCS} and {PYTHON_QUESTIONS}.", file=sys.stderr)
    return columns


def print_table(columns):
    rows = [[METRIC, *columns], ["---"] * (len(columns) + 1)]
    rows += [[system, *(f"{column[system]:.3f}" for column in columns.values())] for system in SYSTEMS]
    for row in rows:
        print(f"| {' | '.join(row)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, help="keep the indexes here, and reuse them next time")
    cache = parser.parse_args().cache
    collections = sorted(path.parent for path in DATA.glob("judged/*/corpus.jsonl"))
    if not collections:
        parser.error(f"there is no BEIR folder in {DATA / 'judged'}. Set SEMPLEX_DATA.")
    with tempfile.TemporaryDirectory() as temporary:
        print_table(measure_all(collections, cache or Path(temporary)))


if __name__ == "__main__":
    main()
