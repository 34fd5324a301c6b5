"""After any series of updates, an index scores as a fresh build of the same documents does."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from semplex.indexer import add_documents, delete_documents, update_index
from semplex.search import Engine

WORDS = ["wing", "wings", "stall", "lift", "drag", "the", "os.path", "flap", "rudder"]
QUERIES = ["wing", "stall lift", "drag flap rudder wing", "os.path", "the"]
texts = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)
numbers = st.integers(0, 5)


def scores(index, query):
    return {hit.id: hit.score for hit in Engine.open(index).search(query, 100, "keyword").hits}


class Updates(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.index, self.folder = self.root / "index", self.root / "source"
        self.folder.mkdir()
        (self.folder / "anchor.txt").write_text("wing " * 40)
        self.records, self.unfiled = {}, {}
        update_index(self.index, [self.folder])

    def teardown(self):
        shutil.rmtree(self.root)

    @rule(files=st.dictionaries(numbers, st.none() | texts, min_size=1))
    def write_and_delete_files(self, files):
        for number, text in files.items():
            (self.folder / f"{number}.txt").unlink(missing_ok=True)
            if text is not None:
                (self.folder / f"{number}.txt").write_text(text)
        update_index(self.index)

    @rule(changes=st.dictionaries(numbers, st.none() | st.tuples(texts, texts), min_size=1))
    def edit_records(self, changes):
        self.records |= changes
        rows = [{"_id": f"r{n}", "title": one[0], "text": one[1]} for n, one in self.records.items() if one]
        (self.folder / "records.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        update_index(self.index)

    @rule(number=numbers, text=texts)
    def add_without_a_file(self, number, text):
        self.unfiled[f"u{number}"] = text
        add_documents(self.index, [{"id": f"u{number}", "text": text}])

    @rule(number=numbers)
    def delete_without_a_file(self, number):
        self.unfiled.pop(f"u{number}", None)
        delete_documents(self.index, [f"u{number}"])

    @rule()
    def rebuild(self):
        update_index(self.index, rebuild=True)

    @invariant()
    def scores_equal_a_fresh_build(self):
        fresh = Path(tempfile.mkdtemp(dir=self.root))
        update_index(fresh, [self.folder], knowledge=False)
        add_documents(fresh, [{"id": id, "text": text} for id, text in self.unfiled.items()])
        for query in QUERIES:
            assert scores(self.index, query) == pytest.approx(scores(fresh, query), rel=1e-6)

    @invariant()
    def full_mode_finds_only_live_documents(self):
        engine = Engine.open(self.index)
        assert all(engine.document(hit.id) for hit in engine.search("wing stall", 100).hits)


TestUpdates = Updates.TestCase
TestUpdates.settings = settings(max_examples=12, stateful_step_count=15)
