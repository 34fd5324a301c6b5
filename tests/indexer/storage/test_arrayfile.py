import re
from dataclasses import dataclass
from pathlib import Path

import numba
import numpy as np
import pytest

from semplex.indexer.storage.arrayfile import map_file, serialise

PROCESS = Path("/proc/self")
pytestmark = pytest.mark.skipif(not PROCESS.exists(), reason="needs Linux's account of a process")


@dataclass
class Record:
    values: np.ndarray


@pytest.fixture
def path(tmp_path):
    (tmp_path / "record").write_bytes(b"".join(serialise(Record(np.arange(1000)))))
    return tmp_path / "record"


def permissions(path):
    return re.findall(rf"^\S+ (\S+) .* {re.escape(str(path))}$", (PROCESS / "maps").read_text(), re.MULTILINE)


def test_a_mapped_file_commits_no_memory_and_keeps_no_file_open(path):
    record = map_file(path, Record)
    assert permissions(path) == ["r--s"]  # only what is private and writable counts as committed
    assert path not in [link.resolve() for link in (PROCESS / "fd").iterdir()]
    assert record.values.sum() == 999 * 1000 // 2


def test_a_mapping_lasts_as_long_as_a_view_of_it(path):
    view = map_file(path, Record).values[-2:]
    assert view.tolist() == [998, 999]
    del view
    assert permissions(path) == []


def test_a_kernel_needs_no_second_version_for_a_mapped_array(path):
    assert numba.typeof(map_file(path, Record).values) == numba.typeof(np.arange(3))
