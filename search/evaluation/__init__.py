"""From judged queries to measures of a ranking: a run is made once, then scored or exported."""

from semplex.corpora.queryset import QuerySet, read_query_files, read_queryset
from semplex.search.evaluation.run import Ranking, Run
from semplex.search.evaluation.runfile import write_run
from semplex.search.evaluation.scoring import Evaluation, evaluate, score_run

__all__ = [
    "Evaluation",
    "QuerySet",
    "Ranking",
    "Run",
    "evaluate",
    "read_query_files",
    "read_queryset",
    "score_run",
    "write_run",
]
