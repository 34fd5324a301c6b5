"""Prints nDCG@10 without vectors, with and without a vocabulary that fits each collection.

python benchmarks/vocabularies.py
"""

import os
import tempfile
from pathlib import Path
from statistics import fmean

import pytrec_eval

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.search.evaluation import read_queryset

DATA = Path(os.environ.get("SEMPLEX_DATA", Path(__file__).parents[2] / "shared" / "data"))
VOCABULARIES = {
    "cranfield": "nasa-thesaurus.ttl.gz",
    "cacm": "acm-ccs2012-synonyms.ttl",
    "nfcorpus": "do-cancer-slim.owl",
}
K = 10


def measure(index, queryset):
    """By judged query: its top hits, and their nDCG."""
    engine = Engine.open(index)
    tops = {
        query: [hit.id for hit in engine.search(queryset.queries[query], K, operators=False).hits]
        for query in queryset.judgments
    }
    run = {query: {id: float(K - rank) for rank, id in enumerate(top)} for query, top in tops.items()}
    scores = pytrec_eval.RelevanceEvaluator(queryset.judgments, {f"ndcg_cut.{K}"}).evaluate(run)
    return tops, [scores.get(query, {}).get(f"ndcg_cut_{K}", 0.0) for query in tops]


def compare(collection, vocabulary, index):
    queryset = read_queryset(collection)
    update_index(index, [collection], vectors=False)
    old_tops, before = measure(index, queryset)
    update_index(index, vocabularies=[vocabulary])
    new_tops, after = measure(index, queryset)
    changed = sum(old_tops[query] != new_tops[query] for query in old_tops)
    gains = [new - old for old, new in zip(before, after, strict=True)]
    better, worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    return f"{fmean(before):.4f} | {fmean(after):.4f} | {changed} of {len(before)} | {better} | {worse}"


def main():
    print("| collection | vocabulary | without | with | top ten changed | better | worse |")
    print("| --- " * 7 + "|")
    for name, file in VOCABULARIES.items():
        with tempfile.TemporaryDirectory() as index:
            figures = compare(DATA / "judged" / name, DATA / "vocabularies" / file, index)
        print(f"| {name} | {file} | {figures} |")


if __name__ == "__main__":
    main()
