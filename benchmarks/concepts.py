"""Prints what is shown of well-known concepts, and scores it by the recorded verdicts.

    semplex index wikispeedia.jsonl.gz --no-vectors --index DIR
    python benchmarks/concepts.py DIR

concepts.tsv holds the lists as they were judged, with a minus before each item that was rejected.
The verdicts are model-labelled. An item that has none counts as rejected, and is marked with a `?`.
"""

import argparse
import random
import statistics
import time
from collections import Counter
from pathlib import Path

from semplex.search import Engine
from semplex.search.exploring.glossary import UnknownConceptError

VERDICTS = Path(__file__).with_suffix(".tsv")
KINDS = {"attributes": "concept", "neighbours": "concept", "simplexes": "phrase"}
TITLES = 200
CONCEPTS = (
    "Jane Austen, Elizabeth I, Michael Faraday, Socrates, Thomas Jefferson, Sweden, Ghana, Cuba, "
    "Vienna, Nile, Pluto, asteroid, lightning, coral reef, helium, zinc, vitamin, smallpox, giraffe, swan, "
    "frog, banana, sugar, golf, saxophone, Taoism, anarchism, Renaissance, telephone, topology"
)


def read_verdicts():
    rows = [line.split("\t") for line in VERDICTS.read_text(encoding="utf-8").splitlines()]
    return {
        (name, kind, cell.removeprefix("-")): "-" * (cell[0] == "-")
        for name, kind, *cells in rows
        for cell in cells
    }


def print_lists(engine):
    verdicts, marks, times = read_verdicts(), Counter(), []
    engine.concept("water")  # loads the kernels
    for name in CONCEPTS.split(", "):
        start = time.perf_counter()
        report = engine.concept(name)
        times.append(1000 * (time.perf_counter() - start))
        for kind, key in KINDS.items():
            own = {one[key]: verdicts.get((name, kind, one[key]), "?") for one in report[kind]}
            print(name, kind, *(mark + item for item, mark in own.items()), sep="\t")
            marks.update((kind, mark) for mark in own.values())
    print()
    for kind in KINDS:
        shown = sum(marks[kind, mark] for mark in ("", "-", "?"))
        print(f"{kind}: {marks[kind, '']} of {shown} apt, {marks[kind, '?']} not judged")
    print(f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


def print_titles(engine):
    titles = [one.content.title(row) for one in engine.snapshot.segments for row in range(len(one))]
    counts = Counter()
    for title in random.Random(0).sample([title for title in titles if " " in title], TITLES):
        try:
            counts["have neighbours"] += bool(engine.concept(title)["neighbours"])
        except UnknownConceptError:
            continue
        counts["are concepts"] += 1
        counts["have a path to London"] += bool(engine.concept_path(title, "London")["path"])
    print(f"Of {TITLES} titles of several words,", ", ".join(f"{n} {what}" for what, n in counts.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("index", type=Path)
    engine = Engine.open(parser.parse_args().index)
    print_lists(engine)
    print_titles(engine)


if __name__ == "__main__":
    main()
