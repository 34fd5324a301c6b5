"""`semplex eval`: how well the index ranks judged queries."""

from pathlib import Path
from typing import Any

import click

from semplex.cli.display.output import note
from semplex.cli.display.studies import gain_option, metric_option, report_option, show_study
from semplex.cli.options import index_option, json_option, mode_option
from semplex.cli.querysets import FILE, load_queryset, queryset_options


@click.command("eval")
@queryset_options
@mode_option
@metric_option
@gain_option
@click.option("--drop-self", is_flag=True, help="Leave out a hit whose id equals the query's.")
@click.option("--operators", is_flag=True, help="Obey quotes, signs and filters in the queries.")
@click.option("--baselines", is_flag=True, help="Compare with Whoosh, rank-bm25 and keyword mode.")
@click.option("--ablate", is_flag=True, help="Drop one signal at a time, to see what each adds.")
@click.option("--run", "run_file", type=FILE, help="Write the rankings as a TREC run file.")
@report_option
@index_option
@json_option
def evaluate(
    mode: str,
    metrics: tuple[str, ...],
    gain: str,
    drop_self: bool,
    operators: bool,
    baselines: bool,
    ablate: bool,
    run_file: Path | None,
    report: Path | None,
    index: Path,
    as_json: bool,
    **source: Any,
) -> None:
    """Score the ranking on judged queries.

    QUERYSET is a BEIR folder, with queries.jsonl and qrels/test.tsv. By default it is the grades
    that you gave on the search page.
    """
    from semplex.cli.display.compilation import announce_compilation
    from semplex.cli.display.preparing import prepare_mode
    from semplex.search import Engine
    from semplex.search.evaluation import Experiment, Study, choose_metrics, write_run

    announce_compilation()
    queryset, measures = load_queryset(index, **source), choose_metrics(metrics, gain)
    experiment = Experiment(Engine.open(index).pinned(), queryset, measures, drop_self, operators)
    prepare_mode(experiment.engine, mode)
    scored, groups = experiment.evaluate(mode), {}
    if run_file and (escaped := write_run(run_file, scored.run, queryset.judgments)):
        name = click.format_filename(escaped)
        note(f"Ids hold spaces, so the run percent-encodes them. Score it against {name}.")
    if ablate:
        note("Searching again without each signal.")
        groups["ablation"] = sorted(experiment.ablation(scored), key=lambda one: -one.difference)
    if baselines:
        note("Indexing and searching with Whoosh and rank-bm25.")
        groups = {"baselines": list(experiment.baselines(scored)), **groups}
    show_study(Study(scored, groups), report, as_json)
