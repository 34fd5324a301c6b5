"""Whatever happens to the sources, and wherever updates are killed, the end is that of a fresh build."""

import json
import os
import shutil
import tempfile
from contextlib import suppress
from io import BytesIO
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from semplex.indexer import add_documents, check_index, delete_documents, update_index
from semplex.indexer.job import Supervisor
from semplex.indexer.sources.uploads import File, Uploads
from semplex.indexer.storage.store import Writer
from semplex.search import Engine

WORDS = ["wing", "wings", "stall", "lift", "drag", "the", "os.path", "flap", "rudder"]
QUERIES = ["wing", "stall lift", "drag flap rudder wing", "os.path", "the"]
texts = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)
numbers = st.integers(0, 4)
paths = st.builds("{}/{}.txt".format, st.sampled_from(["home", "home/x", "disk/y", "disk/z"]), numbers)


class Killed(BaseException):
    pass


class Hurried(Supervisor):
    is_hurried = True


def scores(index, query):
    return {hit.id: hit.score for hit in Engine.open(index).search(query, 100, "keyword").hits}


class Updates(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.index, self.records, self.unfiled, self.uploads = self.root / "index", {}, {}, {}
        for name in ("home", "disk"):
            (self.root / name).mkdir()
        update_index(self.index, [self.root / "home", self.root / "disk"])

    def teardown(self):
        self.update(is_hurried=False, rebuild=False)
        shutil.rmtree(self.root)

    @rule(files=st.dictionaries(paths, st.none() | texts, min_size=1, max_size=4))
    def add_edit_and_delete_files(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(exist_ok=True)
            if text is None:
                (self.root / name).unlink(missing_ok=True)
            else:
                (self.root / name).write_text(text)

    @rule(old=paths, new=paths, whole_folder=st.booleans())
    def rename(self, old, new, whole_folder):
        old, new = self.root / old, self.root / new
        if whole_folder and self.root not in (old.parents[1], new.parents[1]):
            old, new = old.parent, new.parent
        if old.exists() and not new.is_dir():
            new.parent.mkdir(exist_ok=True)
            old.replace(new)

    @rule(changes=st.dictionaries(numbers, st.none() | st.tuples(texts, texts), min_size=1))
    def edit_records(self, changes):
        self.records |= changes
        rows = [{"_id": f"r{n}", "title": one[0], "text": one[1]} for n, one in self.records.items() if one]
        (self.root / "home/records.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    @rule(number=numbers, text=st.none() | texts.filter(bool))
    def upload_replace_or_remove(self, number, text):
        name = f"{number}.txt"
        with Uploads(self.index) as uploads:
            if text is None:
                if self.uploads.pop(name, None):
                    uploads.remove(name)
                return
            file = File(name, BytesIO(text.encode()))
            uploads.replace(name, file) if name in self.uploads else uploads.store(file)
            self.uploads[name] = text

    @rule(number=numbers, text=st.none() | texts)
    def add_or_delete_without_a_file(self, number, text):
        self.unfiled[f"u{number}"] = text
        if text is None:
            delete_documents(self.index, [f"u{number}"])
        else:
            add_documents(self.index, [{"id": f"u{number}", "text": text}])

    @rule(leaves_mount_point=st.booleans(), rebuild=st.booleans())
    def update_while_the_disk_is_unplugged(self, leaves_mount_point, rebuild):
        before = self.ids_from_the_disk()
        (self.root / "disk").rename(self.root / "away")
        if leaves_mount_point:
            (self.root / "disk").mkdir()
        update_index(self.index, rebuild=rebuild)
        assert self.ids_from_the_disk() == before
        (self.root / "away").replace(self.root / "disk")

    @rule(step=st.integers(0, 14), rebuild=st.booleans())
    def update_and_be_killed(self, step, rebuild):
        steps = count()

        def sync(_):
            if next(steps) >= step:
                raise Killed

        with patch.object(os, "fsync", sync), patch.object(Writer, "abandon"), suppress(Killed):
            update_index(self.index, rebuild=rebuild)
        assert check_index(self.index).ok

    @rule(is_hurried=st.booleans(), rebuild=st.booleans())
    def update(self, is_hurried, rebuild):
        with patch("semplex.indexer.segments.compaction.QUICK_BYTES", 0):
            update_index(self.index, rebuild=rebuild, supervisor=Hurried() if is_hurried else Supervisor())
        fresh = Path(tempfile.mkdtemp(dir=self.root))
        records = [{"id": id, "text": text} for id, text in self.unfiled.items() if text is not None]
        add_documents(fresh, records, knowledge=False)
        with Uploads(fresh) as uploads:
            for name, text in self.uploads.items():
                uploads.store(File(name, BytesIO(text.encode())))
        update_index(fresh, [self.root / "home", self.root / "disk"])
        for query in QUERIES:
            assert scores(self.index, query) == pytest.approx(scores(fresh, query), rel=1e-6)
        engine = Engine.open(self.index)
        assert engine.status()["documents"] == Engine.open(fresh).status()["documents"]
        assert all(engine.document(hit.id) for hit in engine.search("wing stall", 100).hits)

    def ids_from_the_disk(self):
        engine = Engine.open(self.index)
        paths = engine.snapshot.catalogue.paths
        return {id for id, path in paths.items() if b"/disk/" in path and engine.document(id)}


TestUpdates = Updates.TestCase
TestUpdates.settings = settings(max_examples=25, stateful_step_count=20)
