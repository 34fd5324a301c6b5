"""Fits the default weights to the judged collections, and measures each with weights from the others.

    python benchmarks/fit_weights.py --cache DIR [--write]

The figures are nDCG@10 from real searches. python-docs, reading-lists and covid-papers are fitted too,
because no judged collection has long documents or many links, but they stay outside the mean.
"""

import argparse
import json
from pathlib import Path

from judged import collections, indexed, only, print_header, print_row

import semplex.search.ranking
from semplex.search.evaluation import evaluate
from semplex.search.ranking.weights import DEFAULTS, default_weights
from semplex.search.tuning.fitting import Examples, fit_weights

# Too few judged queries have a synonym to move its weight, and full mode has no answers at all.
PRIORS = {"synonym": 2.0, "answer": 2.0}
PULL = 5e-4  # toward equal weights, which carry over to other collections better than fitted ones alone


def ndcg(engine, queryset, weights):
    return evaluate(only(engine, weights), queryset, "full", depth=10).metrics["nDCG@10"]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--cache", type=Path, required=True, help="a folder to keep the indexes in")
    parser.add_argument("--write", action="store_true", help="make the fitted weights the package's defaults")
    arguments = parser.parse_args()
    table = {}
    tasks = {
        name: (indexed(arguments.cache / name, source), queryset) for name, source, queryset in collections()
    }
    print_header(tasks)
    for column, has_vectors in (("with vectors", True), ("without vectors", False)):
        start = default_weights(has_vectors)
        prior = dict.fromkeys(start, 1.0) | PRIORS
        examples = {
            name: Examples.collect(only(engine, start), queries) for name, (engine, queries) in tasks.items()
        }
        table[column] = fit_weights(list(examples.values()), prior, PULL)
        left_out = {
            name: fit_weights([examples[other] for other in tasks if other != name], prior, PULL)
            for name in tasks
        }
        print_row(f"{column}, left out", {name: ndcg(*task, left_out[name]) for name, task in tasks.items()})
        print_row(
            f"{column}, fitted on all", {name: ndcg(*task, table[column]) for name, task in tasks.items()}
        )
    print(json.dumps(table, indent=2))
    if arguments.write:
        (Path(semplex.search.ranking.__file__).parent / DEFAULTS).write_text(
            json.dumps(table, indent=2) + "\n"
        )


if __name__ == "__main__":
    main()
