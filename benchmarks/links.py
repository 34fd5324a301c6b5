"""Time and peak memory of link analysis on a synthetic graph the size of the thesis's CiteSeer graph.

    python benchmarks/links.py

Each step runs in a process of its own. A small graph goes first, so that no compilation is measured.
"""

import json
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from multiprocessing import get_context
from pathlib import Path

import numpy as np

DOCUMENTS, LINKS, HUB_LINKS = 717_000, 1_700_000, 100_000
NEIGHBOURHOOD = 8  # half of the ordinary links go to one of the next few documents, so co-citation is common
WARM_UP_SHRINK = 100


def synthetic_links(shrink):
    """The number of documents, and the links' ends. Documents 0 and 1 are hubs, both in and out."""
    random, count, hub_links = np.random.default_rng(0), DOCUMENTS // shrink, HUB_LINKS // shrink
    ordinary = random.integers(0, count, LINKS // shrink - 4 * hub_links)
    near = (ordinary + random.integers(1, NEIGHBOURHOOD, len(ordinary))) % count
    popular = (count * random.random(len(ordinary)) ** 3).astype(int)
    sources, targets = [ordinary], [np.where(random.random(len(ordinary)) < 0.5, near, popular)]
    for hub in (0, 1):
        sources += [np.full(hub_links, hub), random.choice(count, hub_links, replace=False)]
        targets += [random.choice(count, hub_links, replace=False), np.full(hub_links, hub)]
    return count, np.concatenate(sources), np.concatenate(targets)


def write_records(folder, shrink):
    count, sources, targets = synthetic_links(shrink)
    cited = np.split(targets[np.argsort(sources)], np.cumsum(np.bincount(sources, minlength=count))[:-1])
    with (folder / "records.jsonl").open("w") as file:
        for number, links in enumerate(cited):
            record = {"_id": f"d{number}", "text": f"paper {number % 1000}"}
            print(json.dumps(record | {"links": [f"d{target}" for target in links.tolist()]}), file=file)


def graph_alone(folder, shrink):
    from semplex.knowledge.erank import CitationGraph
    from semplex.search.exploring.links import measure_shape

    count, sources, targets = synthetic_links(shrink)
    measure_shape(CitationGraph.build(sources, targets, np.full(count, -1, np.int32), min_cocitations=1))


def index_records(folder, shrink):
    from semplex.indexer import update_index

    update_index(folder / "index", [folder / "records.jsonl"], vectors=False)


def links_command(folder, shrink):
    from semplex.cli.main import main

    with redirect_stdout(sys.stderr):
        main(["links", "-k", "1", "--index", str(folder / "index")], standalone_mode=False)


def measure(step, folder, shrink):
    start, processor = time.perf_counter(), time.process_time()
    step(folder, shrink)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    seconds, busy = time.perf_counter() - start, time.process_time() - processor
    return f"{step.__name__:<15}{seconds:6.1f} s {busy:6.1f} s of CPU {peak:6.0f} MB"


def run_steps(shrink):
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        pool.submit(write_records, Path(folder), shrink).result()
        steps = graph_alone, index_records, links_command
        return [pool.submit(measure, step, Path(folder), shrink).result() for step in steps]


if __name__ == "__main__":
    run_steps(WARM_UP_SHRINK)
    print(*run_steps(1), sep="\n")
