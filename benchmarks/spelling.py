"""Prints how often typos are corrected rightly, and what correction does to queries that have few.

    python benchmarks/spelling.py [--cache FOLDER] [--judged]

The typos are the pairs in $SEMPLEX_DATA/misspellings whose right word is in wikispeedia and whose
wrong one is not. A hash of the right word splits them into a tuning and a held-out half. `--judged`
adds nDCG@10 of keyword mode on the judged collections, as typed and corrected, and lists the changes.
"""

import argparse
import csv
import os
import tempfile
import time
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from semplex.indexer import update_index
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import words
from semplex.search.evaluation import Run, read_queryset, score_run
from semplex.search.ranked import Ranked
from semplex.search.retrieval.bag import bag_of_terms
from semplex.search.searcher import Searcher
from semplex.search.spelling import correct
from semplex.search.spelling.lexicon import lexicon_of

DATA = Path(os.environ.get("SEMPLEX_DATA", Path(__file__).parents[2] / "shared" / "data"))
OUTCOMES = ("right", "left: same term", "left: other term", "left", "wrong")
K = 10


def indexed(source, folder):
    update_index(folder, [source], knowledge=False, vectors=False)
    return Snapshot.open(folder)


def typos(snapshot):
    """Each wrong word that the collection lacks, with those of its right words that it has."""
    known = {word for segment in snapshot.segments for word in lexicon_of(segment).words.tolist()}
    pairs = defaultdict(list)
    with (DATA / "misspellings" / "wikipedia-common.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            wrong, right = row["error"].lower(), row["correct"].lower()
            if right in known and wrong not in known and wrong.isalpha():
                pairs[wrong].append(right)
    return pairs


def outcome(wrong, rights, searcher):
    if correction := correct(wrong, searcher.snapshot):
        return "right" if correction.text in rights else "wrong"
    terms = searcher.snapshot.analyser.terms
    if terms(wrong) in map(terms, rights):
        return "left: same term"
    return "left: other term" if searcher.bm25.look_up({terms(wrong)[0]: 1}).frequencies[0] else "left"


def report_typos(snapshot):
    pairs, searcher = typos(snapshot), Searcher(snapshot)
    halves = {"tuning": Counter(), "held out": Counter()}
    correct("warmming", snapshot)
    start = time.perf_counter()
    for wrong, rights in pairs.items():
        halves["held out" if zlib.crc32(rights[0].encode()) % 2 else "tuning"][
            outcome(wrong, rights, searcher)
        ] += 1
    print(f"{1000 * (time.perf_counter() - start) / len(pairs):.1f} ms a word\n")
    print("| typos | count |", " | ".join(OUTCOMES), "|\n" + "| --- " * (len(OUTCOMES) + 2) + "|")
    for name, counts in {**halves, "all": sum(halves.values(), Counter())}.items():
        shares = " | ".join(f"{counts[kind] / counts.total():.1%}" for kind in OUTCOMES)
        print(f"| {name} | {counts.total():,} | {shares} |")


def ndcg(queries, judgments, searcher):
    snapshot, rankings = searcher.snapshot, {}
    for query, text in queries.items():
        terms = searcher.bm25.look_up(bag_of_terms(words(text), snapshot.analyser))
        top = searcher.bm25.top(terms, K, snapshot.live)
        rankings[query] = Ranked.of_ids(
            list(zip(snapshot.identify_all(top.documents), top.scores, strict=True))
        )
    return score_run(Run("semplex", "keyword", ("keyword",), rankings), judgments).metrics[f"nDCG@{K}"]


def report_judged(folder, snapshot):
    queryset, searcher = read_queryset(folder), Searcher(snapshot)
    typed = {query: queryset.queries[query] for query in queryset.judgments}
    corrections = {query: found for query, text in typed.items() if (found := correct(text, snapshot))}
    corrected = typed | {query: found.text for query, found in corrections.items()}
    before, after = (ndcg(queries, queryset.judgments, searcher) for queries in (typed, corrected))
    print(f"\n{folder.name}: {len(corrections)} of {len(typed)} changed, {before:.4f} -> {after:.4f}")
    print(*sorted({">".join(change) for found in corrections.values() for change in found.changes}))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, help="keep the indexes in this folder")
    parser.add_argument("--judged", action="store_true", help="also correct the judged queries")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        cache = options.cache or Path(temporary)
        report_typos(indexed(DATA / "linked" / "wikispeedia.jsonl.gz", cache / "wikispeedia"))
        for folder in sorted((DATA / "judged").glob("*/")) if options.judged else ():
            report_judged(folder, indexed(folder, cache / folder.name))


if __name__ == "__main__":
    main()
