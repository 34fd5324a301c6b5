"""Finished trials as the user's own data: a JSON file each in the index folder, which outlasts a rebuild."""

import logging
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from semplex.core.durable import delete_file, replace_file
from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.search.evaluation import Evaluation, Metric, QuerySet, Run, score_run
from semplex.search.ranked import Ranked

FOLDER = "evaluations"
VERSION = 1
_ID = re.compile(r"[0-9a-f]{16}")


class Summary(Struct, frozen=True, kw_only=True):
    """What a list of runs shows. `index` and `grades` are fingerprints of what was measured."""

    version: int = VERSION
    id: str
    kind: str
    name: str
    started: datetime
    index: str
    grades: str
    difference: float


class SavedRun(Struct, frozen=True):
    mode: str
    stages: tuple[str, ...]
    notes: tuple[str, ...]
    rankings: dict[str, list[tuple[str, float]]]

    @staticmethod
    def of(evaluation: Evaluation) -> SavedRun:
        run = evaluation.run
        rankings = {
            query: list(zip(ranked.documents.tolist(), ranked.scores.tolist(), strict=True))
            for query, ranked in run.rankings.items()
        }
        return SavedRun(run.mode, run.stages, evaluation.notes, rankings)

    def scored(self, queryset: QuerySet, measures: tuple[Metric, ...]) -> Evaluation:
        rankings = {query: Ranked.of_ids(hits) for query, hits in self.rankings.items()}
        scored = score_run(Run("semplex", self.mode, self.stages, rankings), queryset.judgments, measures)
        return Evaluation(scored.run, scored.per_query, self.notes, measures)


class Saved(Summary, frozen=True, kw_only=True):
    queries: dict[str, str]
    judgments: dict[str, dict[str, int]]
    operators: bool
    keyword: SavedRun
    full: SavedRun


class Shelf:
    def __init__(self, index: Path) -> None:
        self._folder = index / FOLDER

    def summaries(self) -> list[Summary]:
        """The newest first."""
        found = filter(None, (self._read(path.stem, Summary) for path in self._folder.glob("*.json")))
        return sorted(found, key=lambda summary: summary.started.timestamp(), reverse=True)

    def load(self, id: str) -> Saved | None:
        return self._read(id, Saved)

    def save(self, saved: Saved) -> None:
        try:
            self._folder.mkdir(exist_ok=True)
            replace_file(self._folder / f"{saved.id}.json", msgspec.json.encode(saved))
        except OSError as error:
            raise SemplexError(f"Could not save this run in {self._folder}: {error.strerror}.") from error

    def delete(self, id: str) -> None:
        with suppress(FileNotFoundError):
            delete_file(self._folder / f"{id}.json")

    def _read[S: Summary](self, id: str, kind: type[S]) -> S | None:
        """A file that cannot be read is left as it is, for its owner or a newer semplex."""
        if not _ID.fullmatch(id):
            return None
        try:
            saved = msgspec.json.decode((self._folder / f"{id}.json").read_bytes(), type=kind)
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            logging.getLogger(__name__).warning("Cannot read the saved run %s. %s", id, error)
            return None
        return saved if saved.version <= VERSION and saved.id == id else None


def index_fingerprint(engine: Engine) -> str:
    """Changes with whatever changes a ranking."""
    manifest = engine.snapshot.manifest
    parts = manifest.segments, manifest.knowledge, manifest.merged, manifest.links, dict(engine.weights)
    return xxh3_64_hexdigest(msgspec.msgpack.encode(parts, order="deterministic"))


def grades_fingerprint(queryset: QuerySet) -> str:
    return xxh3_64_hexdigest(
        msgspec.json.encode([queryset.judged, queryset.judgments], order="deterministic")
    )
