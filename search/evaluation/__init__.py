"""From judged queries to measures of a ranking: a run is made once, then scored, compared or exported."""

from semplex.corpora.querysets.queryset import QuerySet, read_qrels, read_query_files, read_queryset
from semplex.search.evaluation.comparison import Change, Comparison, compare
from semplex.search.evaluation.metrics import Metric, choose_metrics
from semplex.search.evaluation.report import write_report
from semplex.search.evaluation.run import Run
from semplex.search.evaluation.runfile import read_run, write_run
from semplex.search.evaluation.scoring import Evaluation, evaluate, score_run, score_saved_run
from semplex.search.evaluation.study import Experiment, Study, compare_runs
from semplex.search.evaluation.systems import Table, compare_systems

__all__ = [
    "Change",
    "Comparison",
    "Evaluation",
    "Experiment",
    "Metric",
    "QuerySet",
    "Run",
    "Study",
    "Table",
    "choose_metrics",
    "compare",
    "compare_runs",
    "compare_systems",
    "evaluate",
    "read_qrels",
    "read_query_files",
    "read_queryset",
    "read_run",
    "score_run",
    "score_saved_run",
    "write_report",
    "write_run",
]
