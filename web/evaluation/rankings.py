"""One judged query's two rankings, side by side."""

from dataclasses import dataclass
from typing import TypedDict

from semplex.indexer.judgments import Judgments
from semplex.search import Engine, Results
from semplex.search.hit import HitReport
from semplex.web.evaluation.trials import DEPTH, MEASURES, Trial


class GradedHit(HitReport):
    grade: int | None


Side = TypedDict("Side", {"mode": str, "nDCG@10": float, "hits": list[GradedHit]})


class RankingsReport(TypedDict):
    query: str
    keyword: Side
    full: Side
    missed: list[str]


@dataclass(frozen=True)
class Rankings:
    """`results` are by the mode that was asked for, keyword first."""

    text: str
    grades: dict[str, int]
    results: dict[str, Results]

    @staticmethod
    def search(engine: Engine, trial: Trial, query: str) -> Rankings:
        """As the trial searched, but on the index and the user's grades as they are now."""
        engine, queryset = engine.pinned(), trial.queryset
        text, grades = queryset.queries[query], queryset.judgments[query]
        if trial.kind == "grades":
            grades = Judgments(engine.snapshot.folder).grades(text)
        modes = ("keyword", "full")
        results = {mode: engine.search(text, DEPTH, mode, operators=queryset.operators) for mode in modes}
        return Rankings(text, grades, results)

    def ids(self, mode: str) -> list[str]:
        return [hit.id for hit in self.results[mode].hits]

    def ndcg(self, mode: str) -> float:
        return MEASURES[0](self.ids(mode), self.grades)

    @property
    def missed(self) -> list[str]:
        """The relevant documents that neither ranking shows, the highest grade first."""
        shown = {id for mode in self.results for id in self.ids(mode)}
        relevant = (id for id, grade in self.grades.items() if grade > 0 and id not in shown)
        return sorted(relevant, key=lambda id: -self.grades[id])

    def to_json(self) -> RankingsReport:
        return {
            "query": self.text,
            "keyword": self._side("keyword"),
            "full": self._side("full"),
            "missed": self.missed,
        }

    def _side(self, mode: str) -> Side:
        results = self.results[mode]
        hits: list[GradedHit] = [{**hit.to_json(), "grade": self.grades.get(hit.id)} for hit in results.hits]
        return {"mode": results.mode, "nDCG@10": self.ndcg(mode), "hits": hits}
