"""Prints what WordNet does to nDCG@10 on the judged collections, and what vocabularies that fit them do.

    python benchmarks/vocabularies.py --cache DIR [--wordnet DIR] [COLLECTION...]

The indexes in the cache get no vocabulary: copies of them do.
"""

import argparse
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

import pytrec_eval
from judged import DATA, OUTSIDE_MEAN, collections, indexed, print_header, print_row

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.search.ranking.weights import COLUMNS, default_weights

FITTING = {
    "cranfield": "nasa-thesaurus.ttl.gz",
    "cacm": "acm-ccs2012-synonyms.ttl",
    "nfcorpus": "do-cancer-slim.owl",
}
K = 10


@contextmanager
def with_vocabulary(engine, vocabulary):
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(engine.snapshot.folder, copy, dirs_exist_ok=True)
        update_index(copy, vocabularies=[vocabulary])
        yield Engine.open(copy).pinned()


def measure(engine, queryset, has_vectors):
    """The nDCG of each judged query."""
    engine, run = engine.with_weights(default_weights(has_vectors)), {}
    for query in queryset.judgments:
        hits = engine.search(queryset.queries[query], K, operators=False).hits
        run[query] = {hit.id: float(K - rank) for rank, hit in enumerate(hits)}
    scores = pytrec_eval.RelevanceEvaluator(queryset.judgments, {f"ndcg_cut.{K}"}).evaluate(run)
    return [scores.get(query, {}).get(f"ndcg_cut_{K}", 0.0) for query in run]


def tally(before, after):
    """How many queries got better, and how many worse."""
    gains = [new - old for old, new in zip(before, after, strict=True)]
    return f"{sum(gain > 0 for gain in gains)} / {sum(gain < 0 for gain in gains)}"


def print_wordnet(tasks, folder):
    scores = {has_vectors: {} for has_vectors in (False, True)}
    for name, (plain, queryset) in tasks.items():
        with with_vocabulary(plain, folder) as engine:
            for has_vectors, own in scores.items():
                own[name] = [measure(one, queryset, has_vectors) for one in (plain, engine)]
    print_header(tasks)
    for has_vectors, own in scores.items():
        for side, label in enumerate((COLUMNS[has_vectors], "and WordNet")):
            print_row(label, {name: fmean(pair[side]) for name, pair in own.items()}, ".4f")
        print(f"| queries better / worse | {' | '.join(tally(*pair) for pair in own.values())} | |")


def print_fitting(tasks):
    print("| collection | vocabulary | without | with | queries better / worse |\n" + "| --- " * 5 + "|")
    for name in filter(tasks.__contains__, FITTING):
        plain, queryset = tasks[name]
        with with_vocabulary(plain, DATA / "vocabularies" / FITTING[name]) as engine:
            before, after = (measure(one, queryset, False) for one in (plain, engine))
        figures = f"{fmean(before):.4f} | {fmean(after):.4f} | {tally(before, after)}"
        print(f"| {name} | {FITTING[name]} | {figures} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, required=True, help="a folder to keep the indexes in")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="its folder")
    parser.add_argument("names", nargs="*", metavar="COLLECTION", help="only these")
    arguments = parser.parse_args()
    tasks = {
        name: (indexed(arguments.cache / name, source), queryset)
        for name, source, queryset in collections()
        if name not in OUTSIDE_MEAN and name in (arguments.names or [name])
    }
    print_wordnet(tasks, arguments.wordnet)
    print()
    print_fitting(tasks)


if __name__ == "__main__":
    main()
