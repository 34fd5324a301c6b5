"""Prints what WordNet does to nDCG@10 on the judged collections, and what vocabularies that fit them do.

    python benchmarks/vocabularies.py --cache DIR [--no-vectors] [--wordnet DIR] [COLLECTION...]

The indexes in the cache get no vocabulary: copies of them do.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import fmean

import pytrec_eval
from judged import DATA, OUTSIDE_MEAN, collections, indexed, print_header, print_row

from semplex.indexer import update_index
from semplex.search import Engine

FITTING = {
    "cranfield": "nasa-thesaurus.ttl.gz",
    "cacm": "acm-ccs2012-synonyms.ttl",
    "nfcorpus": "do-cancer-slim.owl",
}
K = 10


def measure(engine, queryset):
    """The nDCG of each judged query."""
    run = {}
    for query in queryset.judgments:
        hits = engine.search(queryset.queries[query], K, operators=False).hits
        run[query] = {hit.id: float(K - rank) for rank, hit in enumerate(hits)}
    scores = pytrec_eval.RelevanceEvaluator(queryset.judgments, {f"ndcg_cut.{K}"}).evaluate(run)
    return [scores.get(query, {}).get(f"ndcg_cut_{K}", 0.0) for query in run]


def compare(plain, queryset, vocabulary):
    """The queries' nDCG without it, and with it."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(plain.snapshot.folder, copy, dirs_exist_ok=True)
        update_index(copy, vocabularies=[vocabulary])
        return measure(plain, queryset), measure(Engine.open(copy), queryset)


def without_vectors(folder, source):
    update_index(folder, [source], vectors=False)
    return Engine.open(folder)


def tally(before, after):
    """How many queries got better, and how many worse."""
    gains = [new - old for old, new in zip(before, after, strict=True)]
    return f"{sum(gain > 0 for gain in gains)} / {sum(gain < 0 for gain in gains)}"


def print_wordnet(tasks, folder):
    scores = {name: compare(*task, folder) for name, task in tasks.items()}
    print_header(tasks)
    for side, label in enumerate(("no vocabulary", "WordNet")):
        print_row(label, {name: fmean(pair[side]) for name, pair in scores.items()}, ".4f")
    print(f"| queries better / worse | {' | '.join(tally(*pair) for pair in scores.values())} | |")


def print_fitting(tasks):
    print("| collection | vocabulary | without | with | queries better / worse |\n" + "| --- " * 5 + "|")
    for name in filter(tasks.__contains__, FITTING):
        before, after = compare(*tasks[name], DATA / "vocabularies" / FITTING[name])
        figures = f"{fmean(before):.4f} | {fmean(after):.4f} | {tally(before, after)}"
        print(f"| {name} | {FITTING[name]} | {figures} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, required=True, help="a folder to keep the indexes in")
    parser.add_argument("--no-vectors", action="store_true", help="use indexes that have none")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="its folder")
    parser.add_argument("names", nargs="*", metavar="COLLECTION", help="only these")
    arguments = parser.parse_args()
    build, suffix = (without_vectors, "-no-vectors") if arguments.no_vectors else (indexed, "")
    tasks = {
        name: (build(arguments.cache / f"{name}{suffix}", source), queryset)
        for name, source, queryset in collections()
        if name not in OUTSIDE_MEAN and name in (arguments.names or [name])
    }
    print_wordnet(tasks, arguments.wordnet)
    print()
    print_fitting(tasks)


if __name__ == "__main__":
    main()
