"""`semplex eval`: how well the index ranks judged queries."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from semplex.cli.options import index_option, json_option, mode_option
from semplex.cli.output import print_json

if TYPE_CHECKING:
    from semplex.search.evaluation import Evaluation, QuerySet

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("eval")
@click.argument("folder", metavar="[QUERYSET]", required=False, type=click.Path(path_type=Path))
@click.option("--queries", type=FILE, help="Queries as JSONL, TSV or CSV, in place of QUERYSET.")
@click.option("--qrels", type=FILE, help="Their judgments as TSV, CSV or TREC qrels.")
@click.option("--split", metavar="NAME", help="Read qrels/NAME.tsv of QUERYSET.  [default: test]")
@mode_option
@click.option("--drop-self", is_flag=True, help="Leave out a hit whose id equals the query's.")
@click.option("--operators", is_flag=True, help="Obey quotes, signs and filters in the queries.")
@click.option("--run", "run_file", type=FILE, help="Write the rankings as a TREC run file.")
@index_option
@json_option
def evaluate(
    folder: Path | None,
    queries: Path | None,
    qrels: Path | None,
    split: str | None,
    mode: str,
    drop_self: bool,
    operators: bool,
    run_file: Path | None,
    index: Path,
    as_json: bool,
) -> None:
    """Score the ranking on judged queries.

    QUERYSET is a BEIR folder, with queries.jsonl and qrels/test.tsv.
    """
    from semplex.search import Engine, evaluation

    queryset = _read(folder, split, queries, qrels)
    scored = evaluation.evaluate(Engine.open(index), queryset, mode, drop_self=drop_self, operators=operators)
    for note in scored.notes:
        click.echo(note, err=True)
    if run_file and (escaped := evaluation.write_run(run_file, scored.run, queryset.judgments)):
        name = click.format_filename(escaped)
        click.echo(f"Ids hold spaces, so the run percent-encodes them. Score it against {name}.", err=True)
    if as_json:
        print_json(scored.to_json())
    else:
        _print_table(scored)


def _read(folder: Path | None, split: str | None, queries: Path | None, qrels: Path | None) -> "QuerySet":
    from semplex.search.evaluation import read_query_files, read_queryset

    if folder and not (queries or qrels):
        return read_queryset(folder, split or "test")
    if queries and qrels and not (folder or split):
        return read_query_files(queries, qrels)
    raise click.UsageError("Give either a QUERYSET folder (and any --split), or both --queries and --qrels.")


def _print_table(scored: "Evaluation") -> None:
    rows = {
        "queries": f"{len(scored.per_query):,}",
        "mode": scored.run.mode,
        "stages": ", ".join(scored.run.stages),
        **{name: f"{value:.4f}" for name, value in scored.metrics.items()},
    }
    width = max(map(len, rows))
    for name, value in rows.items():
        click.echo(f"{name:<{width}}  {value}")
