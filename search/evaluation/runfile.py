"""Exports a run in TREC's format, so that trec_eval gives it the same scores as we do."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from urllib.parse import quote

import numpy as np

from semplex.corpora.decoding import printable
from semplex.corpora.errors import SemplexError
from semplex.search.evaluation.metrics import Grades
from semplex.search.evaluation.run import Run

ESCAPED_QRELS_SUFFIX = ".escaped.qrels"


def write_run(path: str | os.PathLike[str], run: Run, judgments: Mapping[str, Grades]) -> Path | None:
    """Write lines of `query Q0 document rank score name`.

    White space separates the columns. So if any id holds some, white space and `%` are percent-encoded
    in all ids, and the judgments are written beside the run in that spelling. Returns their path if so.
    """
    ids = set(
        chain(run.rankings, judgments, *judgments.values(), *(one.ids for one in run.rankings.values()))
    )
    if not any(re.search(r"\s", id) for id in ids):
        _write(Path(path), _run_lines(run, str))
        return None
    qrels = Path(f"{os.fspath(path)}{ESCAPED_QRELS_SUFFIX}")
    _write(Path(path), _run_lines(run, _escaped))
    _write(qrels, _qrels_lines(judgments))
    return qrels


def _run_lines(run: Run, spell: Callable[[str], str]) -> Iterator[str]:
    for query, ranking in run.rankings.items():
        for rank, (id, score) in enumerate(zip(ranking.ids, _falling(ranking.scores), strict=True), 1):
            yield f"{spell(query)} Q0 {spell(id)} {rank} {score:.9g} {run.name}\n"


def _qrels_lines(judgments: Mapping[str, Grades]) -> Iterator[str]:
    for query, grades in judgments.items():
        for id, grade in grades.items():
            yield f"{_escaped(query)} 0 {_escaped(id)} {grade}\n"


def _falling(scores: Iterable[float]) -> Iterator[float]:
    """Lowers each tie by the least step of float32: trec_eval reads that type, and sorts ties by id."""
    previous, lowest = np.float32(np.inf), np.float32(-np.inf)
    for score in map(np.float32, scores):
        previous = score if score < previous else np.nextafter(previous, lowest)
        yield float(previous)


def _escaped(id: str) -> str:
    return re.sub(r"[\s%]", lambda match: quote(match[0]), id)


def _write(path: Path, lines: Iterable[str]) -> None:
    try:
        with path.open("w", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
            file.writelines(lines)
    except OSError as error:
        raise SemplexError(
            f"Cannot write {printable(path)}: {error.strerror}. Check the path and its permissions."
        ) from None
