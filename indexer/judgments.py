"""The user's own grades: a BEIR folder inside the index folder, where they outlast every rebuild."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from semplex.core.durable import delete_file, replace_file
from semplex.core.errors import SemplexError
from semplex.core.limits import check_length
from semplex.corpora.querysets.graded import qrels_file, queries_file
from semplex.corpora.querysets.queryset import QuerySet, read_queries, read_query_files
from semplex.indexer.userdata import locked

FOLDER = "judgments"
GRADES = {0: "Not relevant", 1: "Helpful", 2: "Answers it"}


class Judgments:
    """Safe to use from several threads and processes. Queries that differ only in spacing are one query."""

    def __init__(self, index: str | os.PathLike[str]) -> None:
        self.folder = Path(index) / FOLDER
        self._queries, self.qrels = self.folder / "queries.jsonl", self.folder / "qrels" / "test.tsv"

    def read(self) -> QuerySet:
        """All grades; an empty set before the first."""
        if not self.folder.is_dir():
            return QuerySet({}, {})
        if not os.access(self.folder, os.W_OK):  # a read-only copy has no writer, and takes no lock
            return self._read()
        with self._locked():
            return self._read()

    def grades(self, text: str) -> dict[str, int]:
        """The grade of each graded document, for the query with this text."""
        queryset = self.read()
        return queryset.judgments.get(_identify(_tidy(text), queryset), {})

    def grade(self, text: str, document: str, grade: int | None) -> dict[str, int]:
        """Save a grade durably, or clear it with None. Returns the query's grades."""
        text = _tidy(text)
        _check(text, document, grade)
        with self._locked():
            queryset = self._read()
            query = _identify(text, queryset)
            grades = queryset.judgments.setdefault(query, {})
            if grade is not None:
                grades[document] = grade
            elif grades.pop(document, None) is None:
                return grades
            self._save(queryset, query, text)
        return grades

    def graded(self) -> set[str]:
        """The ids of the documents that have a grade for any query."""
        return {id for grades in self.read().judgments.values() for id in grades}

    def rename(self, renames: Iterable[tuple[str, str]]) -> None:
        """Give the grades of each old id to its new one, in order. A grade that the new id has stands."""
        with self._locked():
            judgments = self._read().judgments
            graded: defaultdict[str, list[dict[str, int]]] = defaultdict(list)
            for grades in judgments.values():
                for id in grades:
                    graded[id].append(grades)
            has_moved = False
            for old, new in renames:
                for grades in graded.pop(old, []):
                    if new not in grades:
                        graded[new].append(grades)
                    grades.setdefault(new, grades.pop(old))
                    has_moved = True
            if has_moved:
                _put(self.qrels, qrels_file(judgments))

    def _read(self) -> QuerySet:
        if self.qrels.exists():
            return read_query_files(self._queries, self.qrels)
        return QuerySet(read_queries(self._queries) if self._queries.exists() else {}, {})

    def _save(self, queryset: QuerySet, query: str, text: str) -> None:
        """A query is written before its first grade and removed after its last, so each step is valid."""
        queries, is_graded = queryset.queries, bool(queryset.judgments[query])
        if query not in queries or not queryset.operators:
            queries.setdefault(query, text)
            _put(self._queries, queries_file(queries))
        _put(self.qrels, qrels_file(queryset.judgments) if any(queryset.judgments.values()) else "")
        if not is_graded:
            del queries[query]
            _put(self._queries, queries_file(queries))

    def _locked(self) -> AbstractContextManager[None]:
        return locked("grades", self.folder, self.qrels.parent)


def _put(path: Path, text: str) -> None:
    """Without text, there is no file."""
    if text:
        replace_file(path, text.encode())
    else:
        delete_file(path)


def _tidy(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().split())


def _identify(text: str, queryset: QuerySet) -> str:
    """A new query's id comes from its text, so that the sets of several people can be joined."""
    known = (query for query, other in queryset.queries.items() if _tidy(other) == text)
    return next(known, None) or f"q{xxh3_64_hexdigest(text.encode())}"


def _check(text: str, document: str, grade: int | None) -> None:
    if not text or not document:
        raise SemplexError("A grade needs a query and a document id. Give both.")
    check_length(text)
    if grade is not None and grade not in GRADES:
        raise SemplexError(f"There is no grade {grade}. Choose among {', '.join(map(str, GRADES))}.")
