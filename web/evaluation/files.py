"""A trial's results and a set's grades, as files for other programs."""

import io
from collections.abc import Callable, Mapping
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from semplex.corpora.querysets.graded import qrels_file, queries_file
from semplex.corpora.writers.table import csv_row
from semplex.search.evaluation import Comparison, QuerySet, Run, Study
from semplex.search.evaluation.report import render_report
from semplex.search.evaluation.runfile import qrels_lines, run_lines, spelling


class Offer(NamedTuple):
    label: str
    media_type: str
    write: Callable[[], str | bytes]


def grade_files(queryset: QuerySet) -> dict[str, Offer]:
    """By file name."""
    return {
        "beir.zip": Offer("Grades for BEIR", "application/zip", lambda: _beir(queryset)),
        "trec.zip": Offer("Grades for TREC", "application/zip", lambda: _trec(queryset, {})),
    }


def trial_files(queryset: QuerySet, comparison: Comparison) -> dict[str, Offer]:
    study = Study(comparison.system, {"baselines": [comparison]})
    runs = {"keyword": comparison.reference.run, "full": comparison.system.run}
    return {
        "report.html": Offer("Report", "text/html", lambda: render_report(study)),
        "queries.csv": Offer("Figures by query", "text/csv", lambda: _figures(comparison)),
        "runs.zip": Offer("Run files", "application/zip", lambda: _trec(queryset, runs)),
        **grade_files(queryset),
    }


def _figures(comparison: Comparison) -> str:
    systems = {"keyword": comparison.reference, "full": comparison.system}
    columns = [(name, metric.name) for metric in comparison.system.measures for name in systems]
    header = ["query", "text", "difference", *map(" ".join, columns)]
    lines = [csv_row(header)]
    for one in comparison.changes:
        figures = (systems[name].per_query[one.query][metric] for name, metric in columns)
        lines.append(csv_row([one.query, one.text, one.difference, *figures]))
    return "".join(lines)


def _beir(queryset: QuerySet) -> bytes:
    queries = queries_file(queryset.judged, is_marked=queryset.operators)
    return _zipped({"queries.jsonl": queries, "qrels/test.tsv": qrels_file(queryset.judgments)})


def _trec(queryset: QuerySet, runs: Mapping[str, Run]) -> bytes:
    spell = spelling(queryset.judgments, *runs.values())
    topics = (f"{spell(query)}\t{' '.join(text.split())}\n" for query, text in queryset.judged.items())
    files = {"topics.tsv": "".join(topics), "qrels.txt": "".join(qrels_lines(queryset.judgments, spell))}
    return _zipped(files | {f"{name}.run": "".join(run_lines(run, spell)) for name, run in runs.items()})


def _zipped(files: Mapping[str, str]) -> bytes:
    archive = io.BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as writer:
        for name, text in files.items():
            writer.writestr(name, text.encode(errors="replace"))
    return archive.getvalue()
