"""Given half of a reading list, how much of the other half `Engine.related` brings back.

    python benchmarks/related.py INDEX QRELS

INDEX holds the corpus, and QRELS is a BEIR table whose relevant documents make up each list. The constants
were chosen on the first half of the lists, so only the second is scored.
"""

import csv
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from semplex.search import Engine

DEPTH = 20
FUSION = 60  # the constant of reciprocal rank fusion


def halves(qrels):
    """Each list, as the documents that are given and those that are sought."""
    lists = defaultdict(list)
    with Path(qrels).open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            lists[row["query-id"]].append(row["corpus-id"])
    chance = random.Random(0)
    shuffled = [chance.sample(ids, len(ids)) for ids in lists.values()]
    return [(ids[: len(ids) // 2], set(ids[len(ids) // 2 :])) for ids in shuffled]


def recall(ids, given, sought):
    return len(sought.intersection([id for id in ids if id not in given][:DEPTH])) / len(sought)


def recalls(engine, given, sought):
    found = {"related, all at once": recall(ids_of(engine.related(given, DEPTH)), given, sought)}
    for name, call in (("related", engine.related), ("document", engine.explore_document)):
        rankings = [ids_of(call(id, DEPTH + len(given))) for id in given]
        fused = Counter()
        for ranking in rankings:
            fused.update({id: 1 / (FUSION + rank) for rank, id in enumerate(ranking)})
        singles = [recall(ranking, given, sought) for ranking in rankings]
        found[f"{name}, one at a time: mean"] = mean(singles)
        found[f"{name}, one at a time: the best in hindsight"] = max(singles)
        found[f"{name}, one at a time: fused"] = recall([id for id, _ in fused.most_common()], given, sought)
    return found


def ids_of(report):
    return [one["id"] for one in report["related"]]


def main(index, qrels):
    engine, lists = Engine.open(index), halves(qrels)
    rows = [recalls(engine, given, sought) for given, sought in lists[len(lists) // 2 :]]
    print(f"Recall at {DEPTH} over {len(rows)} lists")
    for name in rows[0]:
        print(f"{mean(row[name] for row in rows):.3f}  {name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
