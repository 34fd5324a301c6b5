"""Trials of full ranking against keyword ranking. They run in the background, so no page waits for one."""

import logging
import secrets
import threading
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.search.evaluation import Comparison, Metric, QuerySet, compare, evaluate
from semplex.web.evaluation.querysets import Source

DEPTH = 10
MEASURES = tuple(Metric(family, DEPTH) for family in ("nDCG", "MRR", "P", "judged"))
MOST_QUERIES = 10_000
KEPT_TRIALS = 5
PATIENCE_SECONDS = 1.0  # a trial that is done by then needs no progress bar


class _StoppedError(Exception):
    pass


class Trial:
    """`state` goes from `running` to `done` (with `comparison`), `failed` (with `error`) or `stopped`."""

    def __init__(self, source: Source) -> None:
        self.id, self.kind, self.name = secrets.token_hex(8), source.kind, source.name
        self.state, self.error = "running", ""
        self.searches = 0
        self.queryset = QuerySet({}, {})
        self.comparison: Comparison | None = None
        self._stopping = threading.Event()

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

    def run(self, engine: Engine, read: Callable[[], QuerySet]) -> None:
        try:
            self.queryset = _within_limit(read())
            keyword, full = (
                evaluate(engine, self.queryset, mode, measures=MEASURES, depth=DEPTH, on_query=self._count)
                for mode in ("keyword", "full")
            )
            self.comparison, self.state = compare(full, keyword, self.queryset.queries), "done"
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

    def to_json(self) -> dict[str, Any]:
        answer = {
            "id": self.id,
            "set": self.kind,
            "name": self.name,
            "state": self.state,
            "searches": self.searches,
            "total_searches": self.total_searches,
        }
        if not self.comparison:
            return answer
        return answer | {
            "full": self.comparison.system.to_json(),
            "keyword": self.comparison.reference.to_json(),
            "comparison": self.comparison.to_json(),
            "changes": [asdict(change) for change in self.comparison.changes],
        }

    def _count(self) -> None:
        if self._stopping.is_set():
            raise _StoppedError
        self.searches += 1


class Trials:
    """The latest few trials, in memory. Only the newest runs: starting one stops those before it."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._starting = engine, threading.Lock()
        self.recent: tuple[Trial, ...] = ()  # the newest first

    def start(self, source: Source) -> Trial:
        trial = Trial(source)
        worker = threading.Thread(target=trial.run, args=(self._engine.pinned(), source.read), daemon=True)
        with self._starting:
            for earlier in self.recent:
                earlier.stop()
            self.recent = (trial, *self.recent)[:KEPT_TRIALS]
        worker.start()
        worker.join(PATIENCE_SECONDS)
        return trial

    def find(self, id: str) -> Trial | None:
        return next((trial for trial in self.recent if trial.id == id), None)


def _within_limit(queryset: QuerySet) -> QuerySet:
    if (count := len(queryset.judgments)) > MOST_QUERIES:
        raise SemplexError(
            f"The set has {count:,} judged queries, and the page runs {MOST_QUERIES:,}. Use `semplex eval`."
        )
    return queryset
