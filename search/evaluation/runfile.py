"""Runs in TREC's format, written and read so that trec_eval gives them the same scores as we do."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from math import isnan, nan
from pathlib import Path
from urllib.parse import quote

import numpy as np

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import at_line, open_lines, printable
from semplex.search.evaluation.metrics import Grades
from semplex.search.evaluation.run import Run
from semplex.search.ranked import Ranked

ESCAPED_QRELS_SUFFIX = ".escaped.qrels"


def write_run(path: str | os.PathLike[str], run: Run, judgments: Mapping[str, Grades]) -> Path | None:
    """Write lines of `query Q0 document rank score name`.

    White space separates the columns. So if any id holds some, white space and `%` are percent-encoded
    in all ids, and the judgments are written beside the run in that spelling. Returns their path if so.
    """
    spell = spelling(judgments, run)
    write_text(Path(path), run_lines(run, spell))
    if spell is str:
        return None
    qrels = Path(f"{os.fspath(path)}{ESCAPED_QRELS_SUFFIX}")
    write_text(qrels, qrels_lines(judgments, spell))
    return qrels


def spelling(judgments: Mapping[str, Grades], *runs: Run) -> Callable[[str], str]:
    """How files that go together write their ids."""
    ranked = (
        ids for run in runs for ids in (run.rankings, *(one.documents for one in run.rankings.values()))
    )
    ids = set(chain(judgments, *judgments.values(), *ranked))
    return _escaped if any(re.search(r"\s", id) for id in ids) else str


def read_run(path: Path, judgments: Mapping[str, Grades]) -> Run:
    """A run named for its file, in trec_eval's order: by falling score, and then by falling id.

    An id that is the percent-encoded spelling of a judged one is read as that.
    """
    judged = set(chain(judgments, *judgments.values()))
    plain = {_escaped(id): id for id in judged if _escaped(id) not in judged}
    scores: dict[str, dict[str, float]] = {}
    with open_lines(path) as lines:
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.startswith("# "):
                with at_line(path, number):
                    query, id, score = _hit(line)
                    hits = scores.setdefault(query, {})
                    if id in hits:
                        raise SemplexError(f"query {query!r} has the hit {id!r} above. Keep one row.")
                    hits[id] = score
    rankings = {}
    for query, hits in scores.items():
        ordered = sorted(zip(hits.values(), hits, strict=True), reverse=True)
        rankings[plain.get(query, query)] = Ranked.of_ids(
            [(plain.get(id, id), score) for score, id in ordered]
        )
    return Run(printable(path), "", (), rankings)


def _hit(line: str) -> tuple[str, str, float]:
    """Another program may have left the spaces in a document's id."""
    try:
        query, _, rest = line.split(None, 2)
        id, rank, text, _ = rest.rsplit(None, 3)
        score = float(text) if rank.isdecimal() or len(id.split()) == 1 else nan
    except ValueError:
        score = nan
    if isnan(score):
        raise SemplexError("expected `query Q0 document rank score name`. Check that it is a TREC run.")
    return query, id, score


def run_lines(run: Run, spell: Callable[[str], str]) -> Iterator[str]:
    for query, ranking in run.rankings.items():
        for rank, (id, score) in enumerate(zip(ranking.documents, _falling(ranking.scores), strict=True), 1):
            yield f"{spell(query)} Q0 {spell(id)} {rank} {score:.9g} {_escaped(run.name)}\n"


def qrels_lines(judgments: Mapping[str, Grades], spell: Callable[[str], str]) -> Iterator[str]:
    for query, grades in judgments.items():
        for id, grade in grades.items():
            yield f"{spell(query)} 0 {spell(id)} {grade}\n"


def _falling(scores: Iterable[float]) -> Iterator[float]:
    """Lowers each tie by the least step of float32: trec_eval reads that type, and sorts ties by id."""
    previous, lowest = np.float32(np.inf), np.float32(-np.inf)
    for score in map(np.float32, scores):
        previous = score if score < previous else np.nextafter(previous, lowest)
        yield float(previous)


def _escaped(id: str) -> str:
    return re.sub(r"[\s%]", lambda match: quote(match[0]), id)


def write_text(path: Path, lines: Iterable[str]) -> None:
    """As UTF-8, or a SemplexError."""
    try:
        with path.open("w", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
            file.writelines(lines)
    except OSError as error:
        raise SemplexError(
            f"Cannot write {printable(path)}: {error.strerror}. Check the path and its permissions."
        ) from None
