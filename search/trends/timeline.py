"""Some of the documents of each period."""

from dataclasses import dataclass

from semplex.core.ragged import Ragged
from semplex.search.trends.dating import Periods
from semplex.search.trends.reports import Period


@dataclass(frozen=True)
class Timeline:
    periods: Periods
    members: Ragged  # by period: those of its documents that count

    @staticmethod
    def whole(periods: Periods) -> Timeline:
        return Timeline(periods, periods.members)

    def describe(self) -> list[Period]:
        rows = zip(
            self.periods.labels, self.members.sizes.tolist(), self.periods.members.sizes.tolist(), strict=True
        )
        unfinished = self.periods.labels[-1] if self.periods.is_unfinished else None
        return [
            {
                "period": label,
                "documents": own,
                "all": total,
                "share": own / (total or 1),
                "unfinished": label == unfinished,
            }
            for label, own, total in rows
        ]
