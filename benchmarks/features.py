"""Times every feature through Python, the command line and HTTP, and ranks the worst cases.

    python benchmarks/features.py CORPUS.jsonl [--cache DIR] [--only NAME] [--cpu]

A figure is the median over different requests. Python and HTTP are warm, and each command is a new process.
Every search returns ten hits with snippets, and the total. Only the last cold start has vectors.

The yardstick: a feature should cost its interface's floor plus the number of plain queries in WORTH. A plain
query is `full` in Python, on the same collection. The floor is nothing in Python, an idle request over HTTP,
and on the command line a process that imports the libraries and loads one cached kernel.
"""

import argparse
import os
import resource
import shutil
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from interfaces import CommandLine, Http, Python, run, served
from judged import DATA
from workload import REQUESTS, Workload

from semplex.indexer import update_index
from semplex.search import Engine

SMALL, LONG = DATA / "judged" / "cranfield", DATA / "linked" / "wikispeedia.jsonl.gz"
WITH_VECTORS = "cranfield-vectors"
INTERFACES = {Python: "Python", Http: "HTTP", CommandLine: "CLI"}
# These are allowances, not measurements. The two that write come last, so that the rest see a fresh index.
WORTH = {
    **dict.fromkeys(("keyword", "full", "phrase", "prefix", "filter", "completion"), 1),
    **dict.fromkeys(("facets", "typo", "far page", "search page", "passages", "sort", "cites"), 2),
    "deep": 10,
    **dict.fromkeys(("concept page", "document page", "related", "path"), 5),
    "read": 1,
    **dict.fromkeys(("topics", "topics of a query", "trends", "matches as CSV"), 20),
    "evaluation": 2 * REQUESTS,  # each query gets 1,000 hits, and over HTTP in both modes
    "export": 200,
    "rescan": 5,
    "update": 20,
}
SECONDS_A_FIGURE = 0.3  # no further call starts after this long
COLD_STARTS = 3
WORST_CASES = 12
LIBRARIES = "click, msgspec, numba, numpy, pycrfsuite, regex, Stemmer, xxhash"
VECTOR_LIBRARIES = "onnxruntime, tokenizers"
ONE_KERNEL = "from semplex.core.ragged import Ragged; Ragged.of([[1]]).take(numpy.array([0]))"


class Stopwatch:
    """Reads the wall clock, or the CPU time of this process, its ended children and the server."""

    def __init__(self, by_cpu):
        self.by_cpu, self.server = by_cpu, None

    def now(self):
        if not self.by_cpu:
            return time.perf_counter()
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        server = time.clock_gettime(~self.server << 3 | 2) if self.server else 0  # Linux's clock of a process
        return time.process_time() + children.ru_utime + children.ru_stime + server

    def once(self, call, *arguments):
        start = self.now()
        call(*arguments)
        return self.now() - start

    def typical(self, call, requests, warm_up=True):
        """The median seconds of a call. The last request warms up, unless it is the only one."""
        if warm_up and len(requests) > 1:
            *requests, last = requests
            call(last)
        seconds = []
        for request in requests:
            seconds.append(self.once(call, request))
            if sum(seconds) > SECONDS_A_FIGURE:
                break
        return median(seconds)


def time_cold_start(index, questions, watch):
    """The seconds of the baseline and of `semplex search`, which take turns."""
    libraries = f"{LIBRARIES}, {VECTOR_LIBRARIES}" if index.name == WITH_VECTORS else LIBRARIES
    script = f"import os; os.environ['ORT_DISABLE_TELEMETRY'] = '1'; import {libraries}; {ONE_KERNEL}"
    search = CommandLine(index, index.parent).search
    rounds = [
        (watch.once(run, sys.executable, "-c", script), watch.once(search, question))
        for question in questions[:COLD_STARTS]
    ]
    return tuple(map(median, zip(*rounds, strict=True)))


def time_features(index, requests, watch):
    """The seconds by feature and interface, and those of an idle request."""
    seconds = {}
    with served(index) as (http, watch.server):
        idle = watch.typical(http.get, ["/api/progress"] * REQUESTS)
        interfaces = Python(index), http, CommandLine(index, index.parent)
        for feature in WORTH:
            for interface in interfaces:
                if call := interface.features.get(feature):
                    stays_warm = not isinstance(interface, CommandLine)
                    seconds[feature, type(interface)] = watch.typical(call, requests[feature], stays_warm)
    watch.server = None
    return seconds, idle


@contextmanager
def working_copy(index, source):
    """Brings the cached index up to date, and yields a copy to change. Index files are written only once."""
    if notes := update_index(index, [source], vectors=index.name == WITH_VECTORS).notes:
        print(*notes, sep="\n", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=index.parent) as scratch:
        yield shutil.copytree(index, Path(scratch) / index.name, copy_function=os.link)


def milliseconds(seconds):
    return "" if seconds is None else f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f}"


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def report(timings, floors, cold_starts):
    """`timings` and `floors` are by collection."""
    columns = [(name, interface) for name in timings for interface in INTERFACES]
    print_table(
        ["ms", *(f"{name}, {INTERFACES[interface]}" for name, interface in columns)],
        [
            [feature, *(milliseconds(timings[name].get((feature, interface))) for name, interface in columns)]
            for feature in WORTH
        ],
    )
    print_table(
        ["cold start, ms", "libraries and one kernel", "semplex search", "ratio"],
        [
            [name, milliseconds(baseline), milliseconds(search), f"{search / baseline:.2f}"]
            for name, (baseline, search) in cold_starts.items()
        ],
    )
    cases = []
    for name, seconds in timings.items():
        for (feature, interface), cost in seconds.items():
            due = floors[name][interface] + WORTH[feature] * seconds["full", Python]
            cases.append((cost / due, f"{feature}, {name}, {INTERFACES[interface]}", cost, due))
    print_table(
        ["worst cases", "ms", "should cost", "ratio"],
        [
            [case, milliseconds(cost), milliseconds(due), f"{ratio:.1f}"]
            for ratio, case, cost, due in sorted(cases, reverse=True)[:WORST_CASES]
        ],
    )


def measure(sources, cache, watch):
    timings, floors, cold_starts = {}, {}, {}
    for name, source in sources.items():
        print(f"Timing {name}.", file=sys.stderr)
        with working_copy(cache / name, source) as index:
            requests = Workload(Engine.open(index), index.parent).requests
            cold_starts[name] = baseline, _ = time_cold_start(index, requests["full"], watch)
            if name != WITH_VECTORS:
                timings[name], idle = time_features(index, requests, watch)
                floors[name] = {Python: 0, Http: idle, CommandLine: baseline}
    return timings, floors, cold_starts


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="the large collection: records with _id, title and text")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the indexes between runs")
    parser.add_argument(
        "--only", action="append", choices=("cranfield", "wiki", "large", WITH_VECTORS), help="a collection"
    )
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy Linux machine")
    arguments = parser.parse_args()
    sources = {"cranfield": SMALL, "wiki": LONG, "large": arguments.corpus, WITH_VECTORS: SMALL}
    chosen = {name: sources[name] for name in arguments.only or sources}
    with tempfile.TemporaryDirectory() as scratch:
        report(*measure(chosen, (arguments.cache or Path(scratch)).absolute(), Stopwatch(arguments.cpu)))


if __name__ == "__main__":
    main()
