"""Times a folder of 20,000 mixed files: each format, the whole, a rescan, and one change under a watch.

    python benchmarks/folder.py CORPUS.jsonl

Text, Markdown and HTML files are made of 20 records of the corpus each, about 800 words. The other
formats are copies of the real documents in $SEMPLEX_DATA/files.
"""

import argparse
import html
import json
import os
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path

from semplex.indexer import update_index
from semplex.indexer.updater import Updater
from semplex.search import Engine

DATA = Path(os.environ.get("SEMPLEX_DATA", Path(__file__).parents[2] / "shared" / "data"))
FILES, COPIES, RECORDS_PER_FILE = 20_000, 100, 20
WRITERS = {
    ".txt": lambda title, texts: "\n\n".join([title, *texts]),
    ".md": lambda title, texts: "\n\n".join([f"# {title}", *texts]),
    ".html": lambda title, texts: (
        f"<h1>{html.escape(title)}</h1>" + "".join(f"<p>{html.escape(one)}" for one in texts)
    ),
}


def make_folder(corpus, folder):
    """One subfolder for each format."""
    real = defaultdict(list)
    for path in sorted((DATA / "files" / "docs").iterdir()):
        if path.suffix not in (*WRITERS, ".doc"):
            real[path.suffix].append(path)
    for suffix in (*WRITERS, *real):
        (folder / suffix[1:]).mkdir(parents=True)
    for suffix, paths in real.items():
        for number, path in enumerate(islice(cycle(paths), COPIES)):
            shutil.copyfile(path, folder / suffix[1:] / f"{number}{suffix}")
    with corpus.open("rb") as lines:
        for number, (suffix, write) in enumerate(islice(cycle(WRITERS.items()), FILES - COPIES * len(real))):
            records = list(map(json.loads, islice(lines, RECORDS_PER_FILE)))
            text = write(records[0]["title"], [record["text"] for record in records])
            (folder / suffix[1:] / f"{number}{suffix}").write_text(text)


def seconds(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def time_formats(folder, scratch):
    print("| format | files | average kB | files a second |\n| --- | --- | --- | --- |")
    for part in sorted(folder.iterdir()):
        sizes = [path.stat().st_size for path in part.iterdir()]
        rate = len(sizes) / seconds(
            update_index, scratch / f"index-{part.name}", [part], knowledge=False, vectors=False
        )
        print(
            f"| {part.name} | {len(sizes):,} | {statistics.mean(sizes) / 1000:.0f} | {rate:,.0f} |",
            flush=True,
        )


def time_change(corpus, scratch):
    """From saving a file to finding its new word, in a small source beside the corpus."""
    index, notes = scratch / "large", scratch / "notes"
    notes.mkdir()
    (notes / "note.txt").write_text("first")
    build = seconds(update_index, index, [corpus, notes], knowledge=False, vectors=False)
    update_index(index, knowledge=True)
    engine = Engine.open(index)

    def change(word):
        (notes / "note.txt").write_text(word)
        while not engine.search(word, mode="keyword").hits:
            time.sleep(0.002)

    delays = []
    with Updater(index) as updater:
        updater.watch()
        for number in range(6):
            time.sleep(2)
            delays.append(seconds(change, f"unheardof{number}"))
    delay = statistics.median(delays[1:])
    print(f"One changed file is searchable after {delay:.3f} s: 1/{build / delay:.0f} of the keyword stage.")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="records with _id, title and text")
    corpus = parser.parse_args().corpus
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        make_folder(corpus, scratch / "folder")
        update_index(scratch / "warm", [DATA / "files" / "docs"], vectors=False)
        time_formats(scratch / "folder", scratch)
        build = seconds(update_index, scratch / "index", [scratch / "folder"], vectors=False)
        rescan = seconds(update_index, scratch / "index")
        print(
            f"\nAll {FILES:,} files take {build:.1f} s, and a rescan {rescan:.2f} s: "
            f"1/{build / rescan:.0f} of that."
        )
        time_change(corpus, scratch)


if __name__ == "__main__":
    main()
