"""Divides a list of hits or passages into numbered pages."""

import math
from dataclasses import dataclass

NEIGHBOURS = 1  # pages offered on each side of the current one


@dataclass(frozen=True)
class Paging:
    number: int  # of the current page, from 1
    size: int
    total: int  # items on all pages

    @property
    def last(self) -> int:
        return max(1, math.ceil(self.total / self.size))

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def choices(self) -> list[int]:
        """The pages to offer: the first, the last and those near the current one."""
        near = range(self.number - NEIGHBOURS, self.number + NEIGHBOURS + 1)
        return sorted(page for page in {1, *near, self.last} if 1 <= page <= self.last)
