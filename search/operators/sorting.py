"""Orders hits by date, by ERank, by trend, or by any field that holds numbers or dates."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.search.operators.citations import graph_of
from semplex.search.operators.columns import columns_of, key_of, typable
from semplex.search.operators.dates import YEAR, days_of
from semplex.search.operators.notation import DateNotation
from semplex.search.operators.quantities import Survey, extremes, survey
from semplex.search.trends.dating import has_dates
from semplex.search.trends.popularity import popularity

RELEVANCE, NEWEST, OLDEST, ERANK, TRENDING = "relevance", "newest", "oldest", "erank", "trending"
MOST_FIELDS = 100  # that are looked at for the list of sorts: those that most documents have
MOST_NAMED = 30  # sorts, in a message
MOST_KEPT = 16  # orders of one commit; each is two numbers a document
UNLISTED = frozenset({"", "date", "date_text", "url", "doi"})  # `date` is there as newest and oldest


@dataclass(frozen=True)
class Sort:
    name: str  # what `sort` takes
    label: str  # for people
    field: str = ""  # if it is a field's


class _Known:
    """What has been worked out about one commit. It must not hold the snapshot, which is its weak key."""

    def __init__(self) -> None:
        self.sorts: tuple[Sort, ...] = ()
        self.surveys: dict[str, Survey] = {}
        self.extremes: dict[str, Array] = {}


_known: WeakKeyDictionary[Snapshot, _Known] = WeakKeyDictionary()


def order_by(snapshot: Snapshot, documents: Array, sort: str) -> Array:
    """The documents' places in that order. Those without a value come last, and ties keep their order.

    `FIELD` ascends and `-FIELD` descends; `+FIELD` reaches one that has the name of another sort.
    A sort that cannot be used raises SemplexError, even if there are no hits.
    """
    keys = _Sorter(snapshot).keys(sort.strip(), documents)
    return np.arange(len(documents)) if keys is None else np.argsort(keys, kind="stable")


def sorts_of(snapshot: Snapshot) -> tuple[Sort, ...]:
    """Relevance, and the sorts that can change the order in this collection."""
    return _Sorter(snapshot).sorts()


class _Sorter:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._known = snapshot, _known.setdefault(snapshot, _Known())

    def keys(self, sort: str, documents: Array) -> Array | None:
        """Beside the documents: what they ascend by, or NaN. None for relevance."""
        name = {NEWEST: "-date", OLDEST: "date"}.get(sort.lower(), sort.lower())
        if name == RELEVANCE:
            return None
        if name == ERANK or (name == f"-{ERANK}" and ERANK not in self._names):
            return np.asarray(-self._erank()[documents])
        if name == TRENDING:
            if not has_dates(self._snapshot):
                raise self._refusal("Cannot sort by trend: no document has a date")
            return np.asarray(-popularity(self._snapshot, documents))
        field = self._field(name, sort)
        if field not in self._names and sort.lower() not in (NEWEST, OLDEST) and "date" not in self._names:
            raise self._refusal(f"Cannot sort by {field}: no document has a date")
        least, greatest = self._extremes(field)[:, documents]
        return np.asarray(-greatest if name.startswith("-") else least)

    def sorts(self) -> tuple[Sort, ...]:
        if not self._known.sorts:
            sorts, graph = [Sort(RELEVANCE, "Best")], self._snapshot.links
            if self._survey("date").varies or self._survey("date_text").varies:
                sorts += [Sort(NEWEST, "Newest"), Sort(OLDEST, "Oldest"), Sort(TRENDING, "Trending")]
            if graph and graph.endorsements.any():
                sorts.append(Sort(ERANK, "Most endorsed"))
            for field in self._listed_fields():
                found, words = self._survey(field), field.replace("_", " ")
                if found.varies:
                    label = words[0].upper() + words[1:]
                    high, low = (
                        ("latest", "earliest") if found.is_date or field == "year" else ("highest", "lowest")
                    )
                    plus = "+" * (field in (RELEVANCE, NEWEST, OLDEST, ERANK, TRENDING))
                    sorts.append(Sort(f"-{field}", f"{label}, {high} first", field))
                    sorts.append(Sort(plus + field, f"{label}, {low} first", field))
            self._known.sorts = tuple(sorts)
        return self._known.sorts

    @cached_property
    def _names(self) -> set[str]:
        return {name for segment in self._snapshot.segments for name in columns_of(segment).names}

    def _listed_fields(self) -> list[str]:
        counts = dict.fromkeys(self._names - UNLISTED, 0)
        if len(counts) > MOST_FIELDS:
            for segment in self._snapshot.segments:
                for name, count in columns_of(segment).holders().items():
                    if name in counts:
                        counts[name] += count
        return sorted(sorted(counts, key=lambda name: (-counts[name], name))[:MOST_FIELDS])

    def _field(self, name: str, typed: str) -> str:
        """The one that is meant. Accents and what stands between the words matter only to tell two apart."""
        field = typable(name)
        if field and (field in self._names or field in ("date", "year")):
            return field
        alike = [one for one in self._names if _letters(one) == _letters(field) != ""]
        if len(alike) != 1:
            raise self._refusal(f"There is no sort {typed!r:.80}, and no field of that name")
        return alike[0]

    def _survey(self, field: str) -> Survey:
        if field not in self._known.surveys:
            self._known.surveys[field] = survey(self._snapshot, field)
        return self._known.surveys[field]

    def _extremes(self, field: str) -> Array:
        """(2, documents): each one's least and greatest value, or NaN."""
        if (found := self._known.extremes.get(field)) is not None:
            return found
        if field == "date" or field not in self._names:
            days = days_of(DateNotation(self._snapshot, "date"))[:, 0]
            found = np.broadcast_to(days if field == "date" else days // YEAR, (2, len(days)))
        elif self._survey(field).is_sortable:
            found = extremes(self._snapshot, field, self._survey(field).is_date)
        elif example := self._survey(field).other:
            raise self._refusal(
                f"Cannot sort by {field}: it has text such as {example!r:.60}, not numbers or dates"
            )
        else:
            raise self._refusal(f"Cannot sort by {field}: no document has it")
        if len(self._known.extremes) >= MOST_KEPT:
            self._known.extremes.clear()
        self._known.extremes[field] = found
        return found

    def _erank(self) -> Array:
        snapshot = self._snapshot
        if not (snapshot.links or snapshot.manifest.settings.knowledge):
            raise self._refusal("ERank needs the knowledge stage, which `semplex index --knowledge` builds")
        graph = snapshot.links or (graph_of(snapshot) if snapshot.segments else None)
        if graph is None or not len(graph.endorsements):
            raise self._refusal(
                "Cannot sort by ERank: the collection has no links between documents, navigation aside"
            )
        if not graph.endorsements.any():
            raise self._refusal(
                "Cannot sort by ERank: no link is endorsed, as too few documents link to both its ends"
            )
        return graph.erank

    def _refusal(self, cause: str) -> SemplexError:
        names = [sort.name for sort in self.sorts()]
        if len(names) == 1:
            return SemplexError(f"{cause}. This collection can only be sorted by relevance.")
        more = ", …" * (len(names) > MOST_NAMED)
        return SemplexError(f"{cause}. Choose one of {', '.join(names[:MOST_NAMED])}{more}.")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, key_of(name)))
