"""The judged collections, and the table in which the ranking benchmarks report on them."""

import os
import sys
from pathlib import Path
from statistics import fmean

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.search.evaluation import read_queryset

DATA = Path(os.environ.get("SEMPLEX_DATA", Path(__file__).parents[2] / "shared" / "data"))
PYTHON_QUESTIONS = DATA / "questions" / "python-docs"
PYTHON_DOCS = Path("/usr/share/doc/python3.11/html")  # Debian's python3.11-doc
# No collection of the mean has long documents or many links, so these are fitted and reported beside it.
OTHERS = (DATA / "linked" / "reading-lists", DATA / "answers" / "covid-papers")
OUTSIDE_MEAN = {PYTHON_QUESTIONS.name, *(folder.name for folder in OTHERS)}


def collections():
    """The name, source and query set of each."""
    folders = sorted(path.parent for path in DATA.glob("judged/*/corpus.jsonl"))
    if not folders:
        sys.exit(f"There is no BEIR folder in {DATA / 'judged'}. Set SEMPLEX_DATA.")
    for folder in (*folders, *OTHERS):
        yield folder.name, folder, read_queryset(folder)
    if PYTHON_DOCS.is_dir():
        yield PYTHON_QUESTIONS.name, PYTHON_DOCS, read_queryset(PYTHON_QUESTIONS)
    else:
        print(f"Skipped python-docs, which needs {PYTHON_DOCS}.", file=sys.stderr)


def indexed(folder, source, **options):
    """An engine with every stage. An index that is in the folder already is reused."""
    if notes := update_index(folder, [source], vectors=True, **options).notes:
        sys.exit(notes[0])
    return Engine.open(folder).pinned()


def print_header(names, metric="nDCG@10"):
    judged = [name for name in names if name not in OUTSIDE_MEAN]
    columns = [metric, *judged, "mean", *(name for name in names if name in OUTSIDE_MEAN)]
    print(f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")


def print_row(label, figures, form=".3f"):
    """`figures` is by collection."""
    judged = [figure for name, figure in figures.items() if name not in OUTSIDE_MEAN]
    others = [figure for name, figure in figures.items() if name in OUTSIDE_MEAN]
    cells = [*(f"{one:{form}}" for one in judged), f"{fmean(judged):{form.replace('3', '4')}}"]
    print(f"| {' | '.join([label, *cells, *(f'{one:{form}}' for one in others)])} |", flush=True)


def only(engine, weights):
    """The engine with no other signals."""
    return engine.with_weights(dict.fromkeys(engine.weights, 0) | dict(weights))
