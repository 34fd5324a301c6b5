"""Decides once for a field, from all live documents, what `1,250` and `03/04/2020` mean in it."""

import math
from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.search.operators.columns import DOTTED, Column, columns_of
from semplex.search.operators.ranges import Range, Readings, numbers, periods

NEW_YEAR, YEAR_END = 101, 1231  # as the last four digits of a day


class Notation(ABC):
    """A value with one reading keeps it, and shows the field's way. Those with two follow the majority."""

    def __init__(self, snapshot: Snapshot, field: str) -> None:
        self.snapshot, self._field = snapshot, field
        stored = "date_text" if field == "date" else field  # `date` itself is in ISO form
        self.columns = [columns_of(segment)[stored] for segment in snapshot.segments]
        self._doubted = ""  # a typed value with two readings

    def read(self, text: str) -> Range:
        """A typed value."""
        first, second = self._parse(text)
        if math.isnan(first[0]) or math.isnan(second[0]) or first == second:
            return second if math.isnan(first[0]) else first
        return (first, second)[self._way_of_typed(text)]

    def ranges(self, column: Column) -> Array:
        """(keys, 2): what each value means, or NaN."""
        readings, codes, ways = self._readings(column), np.arange(len(column.keys)), self._ways(column)
        chosen = readings[codes, ways]
        return np.asarray(np.where(np.isnan(chosen), readings[codes, 1 - ways], chosen))

    def notices(self, bounds: Range) -> list[str]:
        """How a value with two readings was read, unless the field's other values leave no doubt."""
        example = self._doubted or (self._example if self._matters_to(bounds) else "")
        if not example or np.count_nonzero(self._votes) == 1:
            return []
        cause = "is written in both ways" if self._votes.all() else "has no value that settles it"
        return [f"{example} is ambiguous, and {self._field} {cause}. It was read {self._manner(self._way)}."]

    def _way_of_typed(self, text: str) -> int:
        self._doubted = text
        return self._way

    def _ways(self, column: Column) -> Array | int:
        return self._way

    def _matters_to(self, bounds: Range) -> bool:
        return True

    @cached_property
    def _live(self) -> list[Array]:
        """For each column, by key: the live documents that have it."""
        pairs = zip(self.columns, self.snapshot.segments, strict=True)
        return [column.counts(segment.live) for column, segment in pairs]

    @cached_property
    def _counts(self) -> list[Array]:
        """Those of the values that the decision is about."""
        return self._live

    @cached_property
    def _votes(self) -> Array:
        return self._count_votes(self._counts)

    def _count_votes(self, voters: list[Array]) -> Array:
        """For each way, how many values can be read only so."""
        votes = np.zeros(2, np.int64)
        for column, counts in zip(self.columns, voters, strict=True):
            fails = np.isnan(self._readings(column)[:, :, 0])
            votes += counts @ (~fails & fails[:, ::-1])
        return votes

    @cached_property
    def _way(self) -> int:
        return int(self._votes.argmax())

    @cached_property
    def _example(self) -> str:
        """A live value with two readings, or nothing."""
        for column, counts in zip(self.columns, self._counts, strict=True):
            first, second = self._readings(column)[:, :, 0].T
            if len(codes := np.flatnonzero(((first < second) | (first > second)) & (counts > 0))):
                return column.labels[int(codes[0])]
        return ""

    @abstractmethod
    def _parse(self, text: str) -> Readings: ...

    @abstractmethod
    def _readings(self, column: Column) -> Array: ...

    @abstractmethod
    def _manner(self, way: int) -> str: ...


class NumberNotation(Notation):
    """A decimal point, or a decimal comma."""

    @property
    def reads_all(self) -> bool:
        return all(column.is_number.all() for column in self.columns)

    def _parse(self, text: str) -> Readings:
        return numbers(text)

    def _readings(self, column: Column) -> Array:
        return column.numbers

    def _manner(self, way: int) -> str:
        return f"with a {('point', 'comma')[way]} as the decimal mark"


class DateNotation(Notation):
    """Month first, or day first. With full stops the day is first, unless such dates show otherwise."""

    def _parse(self, text: str) -> Readings:
        return periods(text)

    def _readings(self, column: Column) -> Array:
        return column.periods

    def _manner(self, way: int) -> str:
        return f"with the {('month', 'day')[way]} first"

    def _way_of_typed(self, text: str) -> int:
        return self._dotted_way if DOTTED.match(text) else super()._way_of_typed(text)

    def _matters_to(self, bounds: Range) -> bool:
        """Whole years hold the same dates in either order."""
        ends = [round(end) % 10_000 for end in bounds if math.isfinite(end)]
        return not set(ends) <= {NEW_YEAR, YEAR_END}

    def _ways(self, column: Column) -> Array | int:
        return np.where(column.is_dotted, self._dotted_way, self._way)

    @cached_property
    def _counts(self) -> list[Array]:
        return [counts * ~column.is_dotted for column, counts in zip(self.columns, self._live, strict=True)]

    @cached_property
    def _dotted_way(self) -> int:
        dotted = [counts * column.is_dotted for column, counts in zip(self.columns, self._live, strict=True)]
        month_first, day_first = self._count_votes(dotted)
        return int(day_first >= month_first)

    @cached_property
    def _votes(self) -> Array:
        """Dates with full stops have a say only if the others neither settle the order nor need it."""
        votes = self._count_votes(self._counts)
        return votes if votes.any() or self._example else self._count_votes(self._live)
