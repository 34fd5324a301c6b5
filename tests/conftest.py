import json
import os
import random
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent

# Tests and their subprocesses find no model and may not download one, so their indexes get no vectors.
# Those about vectors ask for `model` or `default_model`.
OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(ROOT / "tests" / "no-such-cache")}
USERS_ENVIRONMENT = dict(os.environ.items() - OFFLINE.items())
os.environ.update(OFFLINE)
DOWNLOAD = """
import sys
from semplex.indexer.vectors.hub import obtain_model
for name in sys.argv[1:]:
    print(obtain_model(name, lambda *_: None))
"""


@pytest.fixture(scope="session")
def download(tmp_path_factory):
    """Gives the folders of models, which are downloaded once into the user's own cache."""

    def folders(*names):
        found = subprocess.run(
            [sys.executable, "-c", DOWNLOAD, *names],
            env=USERS_ENVIRONMENT,
            cwd=tmp_path_factory.getbasetemp(),
            capture_output=True,
            text=True,
        )
        if found.returncode:
            pytest.skip(f"no model: {found.stderr.splitlines()[-1]}")
        return dict(zip(names, map(Path, found.stdout.splitlines()), strict=True))

    return folders


@pytest.fixture(scope="session")
def models(download):
    """By name: all that semplex chooses by itself."""
    from semplex.indexer.vectors.hub import PINNED

    return download(*PINNED)


@pytest.fixture(scope="session")
def model(models):
    """The folder of the default model."""
    from semplex.indexer.vectors.hub import DEFAULT_MODEL

    return models[DEFAULT_MODEL]


@pytest.fixture
def default_model(model, monkeypatch):
    """Lets this test and its subprocesses find the default models in the hub's cache."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(model.parents[2]))
    monkeypatch.setenv("HF_HUB_CACHE", str(model.parents[2]))
    return model


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("SEMPLEX_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no test collections in {folder}: set SEMPLEX_DATA")
    return folder


@pytest.fixture(scope="session")
def sample():
    return ROOT / "corpora" / "sample"


@pytest.fixture(scope="session")
def sample_index(sample, tmp_path_factory):
    """The sample collection, indexed once. Do not change it."""
    from semplex.indexer import update_index

    folder = tmp_path_factory.mktemp("sample") / "index"
    update_index(folder, [sample / "articles"])
    return folder


@pytest.fixture(scope="session")
def encyclopedia(data, tmp_path_factory):
    """An engine over wikispeedia, indexed once. Do not change it."""
    from semplex.indexer import update_index
    from semplex.search import Engine

    folder = tmp_path_factory.mktemp("wikispeedia")
    update_index(folder, [data / "linked" / "wikispeedia.jsonl.gz"], vectors=False)
    return Engine.open(folder)


@pytest.fixture
def engine_of(tmp_path_factory):
    """Index `{id: text}`, or a list of records, and open the result."""
    from semplex.indexer import update_index
    from semplex.search import Engine

    def build(records, **options):
        if isinstance(records, dict):
            records = [{"_id": id, "text": text} for id, text in records.items()]
        folder = tmp_path_factory.mktemp("records")
        (folder / "records.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        update_index(folder / "index", [folder / "records.jsonl"], **options)
        return Engine.open(folder / "index")

    return build


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    """Tests rewrite files and meet locks all the time. Those about waiting set these again."""
    monkeypatch.setattr("semplex.indexer.sources.ingest.SETTLING_SECONDS", 0)
    monkeypatch.setattr("semplex.indexer.job.Supervisor.patience", 0)


@pytest.fixture(scope="session")
def leave_tombstones():
    """Make updates leave deleted documents in their segments, as background ones do in large segments."""

    def apply(patch):
        patch.setattr("semplex.indexer.job.Supervisor.is_hurried", True)
        patch.setattr("semplex.indexer.segments.compaction.QUICK_BYTES", 0)

    return apply


@pytest.fixture(scope="session")
def chronicle_records():
    """Forty notes a year from 2000 to 2011, but none in 2003.

    In the year 2000 + n, 2n of them are on solar panels and 22 - 2n on steam engines. Ten are on the
    harbour. Eight are on a comet in 2005, 2006 and 2009.
    """
    records = []
    for year in set(range(12)) - {3}:
        subjects = ["solar panels"] * (2 * year) + ["steam engines"] * (22 - 2 * year) + ["harbour"] * 10
        subjects += ["comet" if year in (5, 6, 9) else "garden"] * 8
        records += [
            {
                "_id": f"{2000 + year}-{number}",
                "text": f"We looked at the {subject}. Note {year}{number} is about the {subject}.",
                "date": f"{2000 + year}-{number % 12 + 1:02}-{number % 28 + 1:02}",
                "subject": subject,
            }
            for number, subject in enumerate(subjects)
        ]
    return records


@pytest.fixture(scope="session")
def chronicle(chronicle_records, tmp_path_factory):
    """An engine over those notes, indexed once. Do not change it."""
    from semplex.indexer import update_index
    from semplex.search import Engine

    source = tmp_path_factory.mktemp("chronicle") / "notes.jsonl"
    source.write_text("".join(json.dumps(record) + "\n" for record in chronicle_records))
    update_index(source.with_name("index"), [source], vectors=False)
    return Engine.open(source.with_name("index"))


THEMES = {
    "sky": "planet orbit comet telescope moon galaxy crater eclipse asteroid nebula",
    "food": "bread flour oven butter recipe dough sugar pastry yeast onion",
    "ball": "goalkeeper stadium referee league striker penalty coach trophy midfielder tournament",
    "ward": "patient surgeon vaccine fever clinic nurse symptom therapy wound diagnosis",
    "ship": "harbour sailor anchor cargo mast voyage hull rudder lighthouse captain",
    "tune": "violin melody orchestra chord singer piano rhythm concert choir trumpet",
}


@pytest.fixture(scope="session")
def themed():
    """Gives records `sky0`, `sky1`, ... in the words of their theme. The first `labelled` have a `kind`."""

    def records(themes=("sky", "food", "ball"), each=20, labelled=0, first=0):
        made = []
        for theme, number in product(themes, range(first, first + each)):
            pick, words = random.Random(f"{theme}{number}"), THEMES[theme].split()
            sentences = ["The {} of the {} is near a {}.".format(*pick.sample(words, 3)) for _ in range(4)]
            made.append(
                {"_id": f"{theme}{number}", "text": " ".join(sentences)}
                | ({"kind": theme} if number < labelled else {})
            )
        return made

    records.words = {theme: set(words.split()) for theme, words in THEMES.items()}
    return records


@pytest.fixture
def shelf(tmp_path):
    """Index these records in place of the earlier ones, and give an engine that follows the index."""
    from semplex.indexer import update_index
    from semplex.search import Engine

    def index(records, **options):
        (tmp_path / "records.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        update_index(tmp_path / "index", [tmp_path / "records.jsonl"], **options)
        return Engine.open(tmp_path / "index")

    return index
