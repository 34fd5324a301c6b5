"""What a person has said of categories: a JSON file in the index folder, which outlasts every rebuild."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import msgspec

from semplex.core.durable import replace_file
from semplex.core.errors import SemplexError
from semplex.indexer.userdata import locked

FOLDER, FILE = "categories", "fields.json"


class Decisions(msgspec.Struct):
    """On one field."""

    shown: bool = False  # whether searches show its suggestions
    confirmed: dict[str, str] = {}  # by document id. An empty value says that none fits


class Categories:
    """Safe to use from several threads and processes."""

    def __init__(self, index: str | os.PathLike[str]) -> None:
        self.path = Path(index, FOLDER, FILE)

    def read(self) -> dict[str, Decisions]:
        """By field. Do not change it: while the file stays the same, so does the object."""
        try:
            status = self.path.stat()
            return _cached(self.path, status.st_ino, status.st_mtime_ns, status.st_size)
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise SemplexError(f"Could not read {self.path}: {error.strerror}.") from error

    def show(self, field: str, is_shown: bool = True) -> None:
        if self.read().get(field, Decisions()).shown != is_shown:
            with self._changed() as fields:
                fields.setdefault(field, Decisions()).shown = is_shown

    def confirm(self, field: str, id: str, value: str | None) -> None:
        """Save a document's value durably, or take the decision back with None."""
        with self._changed() as fields:
            confirmed = fields.setdefault(field, Decisions()).confirmed
            if value is None:
                confirmed.pop(id, None)
            else:
                confirmed[id] = value

    def ids(self) -> set[str]:
        return {id for decisions in self.read().values() for id in decisions.confirmed}

    def rename(self, renames: Iterable[tuple[str, str]]) -> None:
        """Give the values of each old id to its new one, in order. A value that the new id has stands."""
        if self.path.exists():
            with self._changed() as fields:
                for old, new in renames:
                    for decisions in fields.values():
                        if old in decisions.confirmed:
                            decisions.confirmed.setdefault(new, decisions.confirmed.pop(old))

    @contextmanager
    def _changed(self) -> Iterator[dict[str, Decisions]]:
        with locked("categories", self.path.parent):
            fields = _parse(self.path) if self.path.exists() else {}
            yield fields
            kept = {name: one for name, one in fields.items() if one.shown or one.confirmed}
            replace_file(self.path, msgspec.json.format(msgspec.json.encode(kept)) + b"\n")


@lru_cache(maxsize=8)
def _cached(path: Path, *_stamp: int) -> dict[str, Decisions]:
    return _parse(path)


def _parse(path: Path) -> dict[str, Decisions]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, Decisions])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SemplexError(f"{path} cannot be read: {error}. Mend it, or delete it.") from error
