"""Trials of full ranking against keyword ranking. They run in the background, so no page waits for one."""

import logging
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NotRequired, TypedDict

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.core.limits import check_length
from semplex.search import Engine
from semplex.search.evaluation import Comparison, Metric, QuerySet, compare, evaluate
from semplex.search.evaluation.comparison import Change, ComparisonReport
from semplex.search.evaluation.scoring import EvaluationReport, as_indexed
from semplex.web.evaluation.querysets import Source
from semplex.web.evaluation.saved import (
    Saved,
    SavedRun,
    Shelf,
    Summary,
    grades_fingerprint,
    index_fingerprint,
)

DEPTH = 10
MEASURES = tuple(Metric(family, DEPTH) for family in ("nDCG", "MRR", "P", "judged"))
MOST_QUERIES = 10_000
KEPT_UNSAVED = 5  # those that failed or were stopped, for their pages
LONGEST_NAME = 200  # characters
PATIENCE_SECONDS = 1.0  # a trial that is done by then needs no progress bar


class TrialReport(TypedDict):
    id: str
    set: str
    name: str
    started: str
    state: str
    searches: int
    total_searches: int
    error: NotRequired[str | None]
    outdated: NotRequired[list[str]]
    full: NotRequired[EvaluationReport]
    keyword: NotRequired[EvaluationReport]
    comparison: NotRequired[ComparisonReport]
    changes: NotRequired[list[Change]]


class _StoppedError(Exception):
    pass


class Trial:
    """`state` goes from `running` to `done` (with `comparison`), `failed` (with `error`) or `stopped`."""

    def __init__(self, id: str, kind: str, name: str, started: datetime, index: str) -> None:
        self.id, self.kind, self.name, self.started, self.index = id, kind, name, started, index
        self.state, self.error = "running", ""
        self.searches = 0
        self.queryset = QuerySet({}, {})
        self.comparison: Comparison | None = None
        self._stopping = threading.Event()

    @staticmethod
    def restored(saved: Saved) -> Trial:
        trial = Trial(saved.id, saved.kind, saved.name, saved.started, saved.index)
        trial.queryset = queryset = QuerySet(saved.queries, saved.judgments, operators=saved.operators)
        full, keyword = (run.scored(queryset, MEASURES) for run in (saved.full, saved.keyword))
        trial.comparison, trial.state = compare(full, keyword, queryset.queries), "done"
        trial.searches = trial.total_searches
        return trial

    @property
    def grades(self) -> str:
        return grades_fingerprint(self.queryset)

    @property
    def total_searches(self) -> int:
        """0 while the set is being read."""
        return 2 * len(self.queryset.judgments)

    @property
    def notes(self) -> list[str]:
        """Those of full ranking, and any that keyword ranking adds."""
        if not self.comparison:
            return []
        notes = self.comparison.system.notes
        return [*notes, *(f"Keyword: {one}" for one in self.comparison.reference.notes if one not in notes)]

    def run(self, engine: Engine, read: Callable[[], QuerySet], shelf: Shelf) -> None:
        try:
            self.queryset = as_indexed(engine, _within_limit(read()))
            keyword, full = (
                evaluate(engine, self.queryset, mode, measures=MEASURES, depth=DEPTH, on_query=self._count)
                for mode in ("keyword", "full")
            )
            self.comparison = self._kept(compare(full, keyword, self.queryset.queries), shelf)
            self.state = "done"
        except _StoppedError:
            pass
        except SemplexError as error:
            self.error, self.state = str(error), "failed"
        except Exception:
            logging.getLogger(__name__).exception("An evaluation failed.")
            self.error, self.state = "The evaluation failed. The server's log has the cause.", "failed"

    def stop(self) -> None:
        if self.state == "running":
            self.state = "stopped"
            self._stopping.set()

    def to_json(self) -> TrialReport:
        answer: TrialReport = {
            "id": self.id,
            "set": self.kind,
            "name": self.name,
            "started": self.started.isoformat(timespec="seconds"),
            "state": self.state,
            "searches": self.searches,
            "total_searches": self.total_searches,
        }
        if self.comparison:
            answer["full"] = self.comparison.system.to_json()
            answer["keyword"] = self.comparison.reference.to_json()
            answer["comparison"] = self.comparison.to_json()
            answer["changes"] = list(self.comparison.changes)
        return answer

    def _kept(self, comparison: Comparison, shelf: Shelf) -> Comparison:
        """If it cannot be saved, it is shown all the same, and says so."""
        queryset = self.queryset
        saved = Saved(
            id=self.id, kind=self.kind, name=self.name, started=self.started, index=self.index,
            grades=self.grades, difference=comparison.difference, queries=queryset.judged,
            judgments=queryset.judgments, operators=queryset.operators,
            keyword=SavedRun.of(comparison.reference), full=SavedRun.of(comparison.system),
        )  # fmt: skip
        try:
            shelf.save(saved)
        except SemplexError as error:
            self.error = str(error)
        return comparison

    def _count(self) -> None:
        if self._stopping.is_set():
            raise _StoppedError
        self.searches += 1


@dataclass(frozen=True)
class Present:
    """The fingerprints of the index and of the user's grades."""

    index: str
    grades: str

    def outdates(self, run: Summary | Trial) -> list[str]:
        """Which of `index` and `grades` has changed since the run."""
        changes = {
            "index": run.index != self.index,
            "grades": run.kind == "grades" and run.grades != self.grades,
        }
        return [name for name, has_changed in changes.items() if has_changed]


class Trials:
    """Finished trials are saved. Only the newest runs: starting one stops those before it."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._starting = engine, threading.Lock()
        self.shelf = Shelf(engine.snapshot.folder)
        self._latest: tuple[Trial, ...] = ()  # the newest first

    @property
    def running(self) -> list[Trial]:
        return [trial for trial in self._latest if trial.state == "running"]

    def start(self, source: Source, name: str = "") -> Trial:
        engine, now = self._engine.pinned(), datetime.now(UTC)
        trial = Trial(
            secrets.token_hex(8), source.kind, _tidy(name or source.name), now, index_fingerprint(engine)
        )
        worker = threading.Thread(target=trial.run, args=(engine, source.read, self.shelf), daemon=True)
        with self._starting:
            for earlier in self._latest:
                earlier.stop()
            self._latest = (trial, *self._latest)[:KEPT_UNSAVED]
        worker.start()
        worker.join(PATIENCE_SECONDS)
        return trial

    def find(self, id: str) -> Trial | None:
        """A trial is saved before it is done, so one that ends meanwhile is not missed."""
        if unsaved := [one for one in self._latest if one.id == id and (one.state != "done" or one.error)]:
            return unsaved[0]
        saved = self.shelf.load(id)
        return Trial.restored(saved) if saved else None

    def rename(self, id: str, name: str) -> None:
        if not (saved := self.shelf.load(id)):
            raise SemplexError("Only a finished run can be named. Wait for it, or run it again.")
        self.shelf.save(replace(saved, name=_tidy(name)))

    def present(self, grades: QuerySet) -> Present:
        """`grades` are the user's own, as they are now."""
        engine = self._engine.pinned()
        return Present(index_fingerprint(engine), grades_fingerprint(as_indexed(engine, grades)))


def _tidy(name: str) -> str:
    name = " ".join(name.encode(errors="replace").decode().split())
    check_length(name, "The name", LONGEST_NAME)
    if not name:
        raise SemplexError("The name is empty. Type one.")
    return name


def _within_limit(queryset: QuerySet) -> QuerySet:
    if (count := len(queryset.judgments)) > MOST_QUERIES:
        raise SemplexError(
            f"The set has {count:,} judged queries, and the page runs {MOST_QUERIES:,}. Use `semplex eval`."
        )
    return queryset
