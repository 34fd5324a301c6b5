"""Prints nDCG@10 of semplex and its peers on the judged collections, as a Markdown table.

    python benchmarks/ranking.py --cache DIR [--ablate | --matches]

The peers rank the text that semplex searches, with the same stemmer and stop words.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

import bm25s
from judged import collections, indexed, only, print_header, print_row

from semplex.search.evaluation import evaluate, score_run
from semplex.search.evaluation.baselines import BASELINES, run_baselines
from semplex.search.ranking.signals import SIGNALS
from semplex.search.ranking.weights import default_weights

K = 10
METRIC = f"nDCG@{K}"
LINK_SIGNALS = tuple(name for name, signal in SIGNALS.items() if signal.needs == "links")
MOST_ABLATED = 250  # queries of a collection, evenly spaced
FIRST_TRY = 100  # hits, which are usually all the matches
MATCH_ROWS = (
    ("share of the relevant documents held", fmean, ".2f"),
    ("median matches", median, ",.0f"),
    ("median hits", median, ",.0f"),
)


def search_bm25s(documents, queries, depth):
    model = bm25s.BM25()
    model.index(documents, show_progress=False)
    found = model.retrieve(queries, k=depth, show_progress=False)
    return [
        list(zip(places[scores > 0], scores[scores > 0], strict=True))
        for places, scores in zip(found.documents, found.scores, strict=True)
    ]


def measure(tasks, weights, mode="full"):
    """By collection."""
    return {
        name: evaluate(only(engine, weights), queryset, mode, depth=K).metrics[METRIC]
        for name, (engine, queryset) in tasks.items()
    }


def print_systems(tasks):
    peers = BASELINES | {"bm25s": search_bm25s}
    figures = {peer: {} for peer in peers}
    for name, (engine, queryset) in tasks.items():
        for run in run_baselines(engine.snapshot, queryset.judged, K, baselines=peers):
            figures[run.name][name] = score_run(run, queryset.judgments).metrics[METRIC]
    for peer, row in figures.items():
        print_row(peer, row)
    print_row("keyword", measure(tasks, {}, "keyword"))
    print_row("full, without vectors", measure(tasks, default_weights(False)))
    print_row("full", measure(tasks, default_weights(True)))
    print_row("deep", measure(tasks, default_weights(True), "deep"))


def matched(engine, queryset, mode):
    """For each query: the share of its relevant documents among the matches, the matches, and all hits."""
    for query, grades in queryset.judgments.items():
        if relevant := {id for id, grade in grades.items() if grade > 0}:
            results = engine.search(queryset.queries[query], FIRST_TRY, mode, operators=False)
            if results.matches > FIRST_TRY:
                results = engine.search(queryset.queries[query], results.matches, mode, operators=False)
            held = relevant.intersection(hit.id for hit in results.hits[: results.matches])
            yield len(held) / len(relevant), results.matches, results.total


def print_matches(tasks):
    for mode in ("full", "keyword"):
        rows = {name: list(matched(*task, mode)) for name, task in tasks.items()}
        for column, (label, average, form) in enumerate(MATCH_ROWS):
            figures = {name: average(row[column] for row in own) for name, own in rows.items()}
            print_row(f"{mode}: {label}", figures, form)


def thinned(queryset):
    judged = list(queryset.judgments.items())
    return replace(queryset, judgments=dict(judged[:: -(-len(judged) // MOST_ABLATED)]))


def print_ablation(tasks, label, weights):
    """What `answer` is worth is the difference between deep and full mode."""
    weights = {signal: weight for signal, weight in weights.items() if signal != "answer"}
    whole = measure(tasks, weights)
    print_row(label, whole)
    for dropped in [*((signal,) for signal, weight in weights.items() if weight), LINK_SIGNALS]:
        rest = measure(tasks, {signal: weight for signal, weight in weights.items() if signal not in dropped})
        losses = {name: whole[name] - rest[name] for name in tasks}
        print_row(f"loss without {', '.join(dropped)}", losses, "+.3f")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, required=True, help="a folder to keep the indexes in")
    parser.add_argument("--ablate", action="store_true", help="print what dropping each signal loses instead")
    parser.add_argument("--matches", action="store_true", help="print what the matches hold instead")
    arguments = parser.parse_args()
    tasks = {
        name: (indexed(arguments.cache / name, source), queryset) for name, source, queryset in collections()
    }
    print_header(tasks, "matches" if arguments.matches else METRIC)
    if arguments.matches:
        print_matches(tasks)
    elif arguments.ablate:
        tasks = {name: (engine, thinned(queryset)) for name, (engine, queryset) in tasks.items()}
        print_ablation(tasks, "full", default_weights(True))
        print_ablation(tasks, "full, without vectors", default_weights(False))
    else:
        print_systems(tasks)


if __name__ == "__main__":
    main()
