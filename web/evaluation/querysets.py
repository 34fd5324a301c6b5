"""The query sets that the page can run: the user's grades, the sample's own set, or uploaded files."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory

from semplex.core.errors import SemplexError, TooLargeError
from semplex.core.strings import ABSENT
from semplex.indexer.sources.uploads import File
from semplex.search import Engine
from semplex.search.evaluation import QuerySet, read_query_files, read_queryset

LARGEST_FILE_MB = 10
LONGEST_NAME = 80  # characters of an upload's name


@dataclass(frozen=True)
class Source:
    """`kind` is `grades`, `sample` or `upload`. `read` may be slow, and needs no request."""

    kind: str
    name: str
    read: Callable[[], QuerySet]


@dataclass(frozen=True)
class _Upload:
    name: str
    content: bytes


def graded_source(graded: QuerySet) -> Source:
    if not graded.judgments:
        raise SemplexError("There are no grades yet. Search, switch grading on, and grade some hits.")
    return Source("grades", "Your grades", lambda: graded)


def sample_source() -> Source:
    return Source("sample", "The sample’s queries", _sample)


def uploaded_source(files: Mapping[str, File]) -> Source:
    queries, qrels = (_upload(field, files.get(field)) for field in ("queries", "qrels"))
    return Source("upload", f"{queries.name} and {qrels.name}", partial(_read, queries, qrels))


def fitting_sample(engine: Engine) -> QuerySet | None:
    """The sample collection's query set, if the index holds all the documents that it grades."""
    ids = [id for grades in _sample().judgments.values() for id in grades]
    return None if ABSENT in engine.snapshot.find(ids) else _sample()


@cache
def _sample() -> QuerySet:
    with resources.as_file(resources.files("semplex.corpora")) as corpora:
        return read_queryset(corpora / "sample")


def _upload(field: str, file: File | None) -> _Upload:
    if not file:
        raise SemplexError(f"The {field} file is missing. Choose both a queries file and a qrels file.")
    name, content = file.name[:LONGEST_NAME], file.content.read(LARGEST_FILE_MB * 10**6 + 1)
    if len(content) > LARGEST_FILE_MB * 10**6:
        raise TooLargeError(f"{name} is over {LARGEST_FILE_MB} MB. Run so large a set with `semplex eval`.")
    if name.lower().endswith((".gz", ".zip", ".xlsx")):
        raise SemplexError(f"{name} is not a text file. Unpack it, or save it as CSV.")
    return _Upload(name, content)


def _read(queries: _Upload, qrels: _Upload) -> QuerySet:
    """An upload's name appears in errors, and never in a path."""
    with TemporaryDirectory(prefix="semplex-") as folder:
        paths = Path(folder, "queries"), Path(folder, "qrels")
        files = dict(zip(paths, (queries, qrels), strict=True))
        for path, upload in files.items():
            path.write_bytes(upload.content)
        try:
            return read_query_files(*paths)
        except SemplexError as error:
            message = str(error)
            for path, upload in files.items():
                message = message.replace(os.fspath(path), upload.name)
            raise SemplexError(message) from None
