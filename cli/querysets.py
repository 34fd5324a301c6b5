"""The arguments that name a query set, for every command that reads one."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from semplex.corpora.querysets.queryset import QuerySet

FILE = click.Path(dir_okay=False, path_type=Path)
topic_field_option = click.option(
    "--topic-field",
    metavar="NAME",
    help="The part of each TREC topic to search for, such as desc or title+desc.  [default: title]",
)
PARAMETERS = (
    click.argument("folder", metavar="[QUERYSET]", required=False, type=click.Path(path_type=Path)),
    click.option("--split", metavar="NAME", help="Read qrels/NAME.tsv of QUERYSET.  [default: test]"),
    click.option("--queries", type=FILE, help="TREC topics, JSONL, TSV or CSV, in place of QUERYSET."),
    click.option("--qrels", type=FILE, help="Their judgments as TREC qrels, TSV or CSV."),
    topic_field_option,
)


def queryset_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the parameters of `load_queryset`. A command can take them as `**source` and pass them on."""
    for parameter in reversed(PARAMETERS):
        command = parameter(command)
    return command


def load_queryset(
    index: Path,
    folder: Path | None,
    split: str | None,
    queries: Path | None,
    qrels: Path | None,
    topic_field: str | None,
) -> QuerySet:
    """With nothing named, the grades that were given on the index's search page."""
    from semplex.corpora.querysets.queryset import read_query_files, read_queryset
    from semplex.indexer.judgments import Judgments

    if not (folder or split or queries or qrels or topic_field):
        if (graded := Judgments(index).read()).judgments:
            return graded
        raise click.UsageError(
            f"The index in {click.format_filename(index)} has no grades. Grade some hits on the search page, "
            "or give a QUERYSET folder, or both --queries and --qrels."
        )
    if folder and not (queries or qrels or topic_field):
        return read_queryset(folder, split or "test")
    if queries and qrels and not (folder or split):
        return read_query_files(queries, qrels, topic_field)
    raise click.UsageError(
        "Give either a QUERYSET folder (and any --split), "
        "or both --queries and --qrels (and any --topic-field)."
    )
