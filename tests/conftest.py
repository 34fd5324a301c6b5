import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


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
