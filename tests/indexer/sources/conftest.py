import pytest


@pytest.fixture
def write(tmp_path):
    """Write `{path: text}` under the test's folder."""

    def write_files(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write_files


@pytest.fixture
def found(tmp_path):
    from semplex.search import Engine

    return lambda query, index="index": sorted(
        hit.id for hit in Engine.open(tmp_path / index).search(query, 999, "keyword").hits
    )
