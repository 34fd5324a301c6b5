"""Times a folder of 20,000 mixed files: each format, the whole, a rescan, one change under a watch, and OCR.

    python benchmarks/folder.py CORPUS.jsonl
    python benchmarks/folder.py    # only OCR

Text, Markdown and HTML files are made of 20 records of the corpus each, about 800 words. The other
formats are copies of the real documents in $SEMPLEX_DATA. Photographs are cut from scikit-learn's two.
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

from PIL import Image
from sklearn.datasets import load_sample_images

from semplex.corpora.files.worker import stop_workers
from semplex.corpora.formats.table import document_format, record_format
from semplex.indexer import update_index
from semplex.indexer.updater import Updater
from semplex.search import Engine

DATA = Path(os.environ.get("SEMPLEX_DATA", Path(__file__).parents[2] / "shared" / "data"))
FILES, COPIES, RECORDS_PER_FILE = 20_000, 100, 20
COLLECTIONS = ("files", "more-files", "findable")
NOT_SAMPLES = ("SOURCE.md", "expected.tsv")
SCANS, PHOTOGRAPHS, ICONS = 4, 40, 1_000
WRITERS = {
    ".txt": lambda title, texts: "\n\n".join([title, *texts]),
    ".md": lambda title, texts: "\n\n".join([f"# {title}", *texts]),
    ".html": lambda title, texts: (
        f"<h1>{html.escape(title)}</h1>" + "".join(f"<p>{html.escape(one)}" for one in texts)
    ),
}


def real_samples():
    """By extension, from the first collection that has it: every format in semplex's table, less WRITERS."""
    real = {}
    for collection in COLLECTIONS:
        found = defaultdict(list)
        for path in sorted((DATA / collection).rglob("*.*")):
            is_read = path.is_file() and (document_format(path.name) or record_format(path.name))
            if is_read and path.name not in NOT_SAMPLES and path.suffix not in WRITERS:
                found[path.suffix].append(path)
        real = found | real
    return real


def make_folder(corpus, folder):
    """One subfolder for each format."""
    real = real_samples()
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
            update_index, scratch / f"index-{part.name}", [part], knowledge=False, vectors=False, ocr=False
        )
        print(
            f"| {part.name} | {len(sizes):,} | {statistics.mean(sizes) / 1000:.0f} | {rate:,.0f} |",
            flush=True,
        )


def make_pictures(folder):
    """No two are equal, or OCR would read only one. Returns the pages in each subfolder."""
    pages = {"scans": SCANS + 3, "photographs": PHOTOGRAPHS, "icons": ICONS}
    for kind in pages:
        (folder / kind).mkdir(parents=True)
    shutil.copy(DATA / "files" / "docs" / "scan-image-only.pdf", folder / "scans")  # three pages
    scan = (DATA / "more-files" / "scan-two-column.jpg").read_bytes()
    for number in range(SCANS):
        (folder / "scans" / f"{number}.jpg").write_bytes(scan + bytes(number))
    photographs = cycle(map(Image.fromarray, load_sample_images().images))
    for number, photograph in enumerate(islice(photographs, ICONS)):
        left, top = number * 37 % 160, number * 11 % 67
        part = photograph.crop((left, top, left + 480, top + 360))
        part.resize((64, 64)).save(folder / "icons" / f"{number}.png")
        if number < PHOTOGRAPHS:
            part.resize((4000, 3000)).save(folder / "photographs" / f"{number}.jpg")
    return pages


def time_ocr(scratch):
    """With the start of the recognisers. Processor time says more on a busy machine."""
    print("| OCR | pages | documents | pages a second | processor seconds a page |" + "\n|" + " --- |" * 5)
    for kind, pages in make_pictures(scratch / "pictures").items():
        index, before = scratch / f"index-{kind}", sum(os.times()[:4])
        taken = seconds(update_index, index, [scratch / "pictures" / kind], knowledge=False, vectors=False)
        stop_workers()  # a process counts once it has ended
        busy, documents = sum(os.times()[:4]) - before, Engine.open(index).status()["documents"]
        print(f"| {kind} | {pages:,} | {documents} | {pages / taken:,.2f} | {busy / pages:.3f} |", flush=True)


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
    parser.add_argument("corpus", type=Path, nargs="?", help="records with _id, title and text")
    corpus = parser.parse_args().corpus
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        warming = [DATA / collection for collection in COLLECTIONS]
        update_index(scratch / "first", warming, vectors=False, ocr=False)
        stop_workers()
        time_ocr(scratch)
        if not corpus:
            return
        make_folder(corpus, scratch / "folder")
        update_index(scratch / "warm", warming, vectors=False, ocr=False)
        print()
        time_formats(scratch / "folder", scratch)
        build = seconds(update_index, scratch / "index", [scratch / "folder"], vectors=False, ocr=False)
        rescan = seconds(update_index, scratch / "index")
        print(
            f"\nAll {FILES:,} files take {build:.1f} s, and a rescan {rescan:.2f} s: "
            f"1/{build / rescan:.0f} of that."
        )
        time_change(corpus, scratch)


if __name__ == "__main__":
    main()
