"""`semplex compare`: whether a change helped."""

from pathlib import Path

import click

from semplex.cli.display.studies import gain_option, metric_option, report_option, show_study
from semplex.cli.options import index_option, json_option, mode_option
from semplex.cli.querysets import FILE, topic_field_option


@click.command()
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="RUN...")
@click.option("--qrels", type=FILE, required=True, help="The judgments as TREC qrels, TSV or CSV.")
@click.option("--queries", type=FILE, help="The queries, to show their text or to search for them.")
@topic_field_option
@metric_option
@gain_option
@report_option
@mode_option
@index_option
@json_option
def compare(
    files: tuple[Path, ...],
    qrels: Path,
    queries: Path | None,
    topic_field: str | None,
    metrics: tuple[str, ...],
    gain: str,
    report: Path | None,
    mode: str,
    index: Path,
    as_json: bool,
) -> None:
    """Compare saved TREC runs: the last one against each before it.

    Given one RUN and --queries, compare the index as it is now against that run. Only then are --index and
    --mode used.
    """
    from semplex.cli.display.compilation import announce_compilation
    from semplex.search import Engine, evaluation

    if not queries and (len(files) == 1 or topic_field):
        raise click.UsageError("A single RUN, or --topic-field, needs --queries. Add it, or name two runs.")
    announce_compilation()
    measures = evaluation.choose_metrics(metrics, gain)
    queryset = (
        evaluation.read_query_files(queries, qrels, topic_field) if queries else evaluation.read_qrels(qrels)
    )
    runs = [evaluation.read_run(file, queryset.judgments) for file in files]
    if len(runs) == 1:
        subject = evaluation.evaluate(Engine.open(index), queryset, mode, measures=measures)
    else:
        subject = evaluation.score_saved_run(runs.pop(), queryset, measures)
    show_study(evaluation.compare_runs(subject, runs, queryset), report, as_json)
