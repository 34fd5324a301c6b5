"""`semplex search`"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from semplex.cli.display.hits import INDENT, print_hit
from semplex.cli.display.output import inert, note, print_json
from semplex.cli.options import count_option, index_option, json_option, mode_option
from semplex.core.wording import counted

if TYPE_CHECKING:
    from semplex.search import Results


class SearchCommand(click.Command):
    """Says how to search for a word such as `-la`, which looks like an option."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        try:
            return super().parse_args(context, arguments)
        except click.NoSuchOption as error:
            remedy = "If it is part of the query, put the query last, after `--`: semplex search -- ls -la"
            raise click.UsageError(f"{error.format_message()}\n{remedy}", context) from error


@click.command(cls=SearchCommand)
@click.argument("words", nargs=-1, required=True, metavar="TEXT...")
@count_option
@mode_option
@click.option(
    "--sort",
    default="relevance",
    metavar="ORDER",
    help="relevance, newest, oldest, erank, trending, or a field of numbers or dates: "
    "FIELD ascends, -FIELD descends.",
)
@click.option(
    "--passages", type=click.IntRange(min=1), default=1, show_default=True, help="The most to show of a hit."
)
@click.option("--facets", is_flag=True, help="Count the matches by type, year, folder and other fields.")
@click.option("--literal", is_flag=True, help="Do not correct the spelling.")
@click.option("--explain", is_flag=True, help="Show the concepts, the expansions and each signal's share.")
@click.option(
    "--format",
    type=click.Choice(["text", "json", "csv", "bibtex", "ris"], case_sensitive=False),
    default="text",
    help="Any but text exports all the matches, or with -k the best of them.",
)
@index_option
@json_option
def search(
    words: tuple[str, ...],
    k: int,
    mode: str,
    sort: str,
    passages: int,
    facets: bool,
    literal: bool,
    explain: bool,
    format: str,
    index: Path,
    as_json: bool,
) -> None:
    """Search the index.

    TEXT is a question or keywords. It may hold "a phrase", +required, -excluded, prefix*, AND, OR, NOT,
    brackets, and filters such as title:wing, type:pdf or date:2010..2015. Put it in single quotes
    to keep the shell off them,
    and put `--` before a word that starts with a dash.
    """
    from semplex.cli.display.compilation import announce_compilation
    from semplex.cli.display.preparing import prepare_mode
    from semplex.search import Engine

    announce_compilation()
    prepare_mode(engine := Engine.open(index), mode)
    ask = partial(
        engine.pinned().search, " ".join(words), mode=mode, correct=not literal, sort=sort, passages=passages
    )
    if format != "text":
        if as_json and format != "json":
            raise click.UsageError(f"--json and --format {format} ask for different things. Give one.")
        _print_export(ask, k, format)
        return
    results = ask(k)
    if as_json:
        print_json(results.to_json(facets=facets))
        return
    for notice in results.notices:
        note(notice)
    if results.corrected:
        note("For a literal search, add --literal.")
    if explain:
        _print_understanding(results)
    if results.answered is False and results.hits:
        click.secho("Nothing here seems to answer this.\n", bold=True)
    for rank, hit in enumerate(results.hits, 1):
        if rank == results.matches + 1:
            click.secho("Weak hits, which match only part of the query:\n", dim=True)
        print_hit(rank, hit, explain)
    if facets:
        _print_facets(results)
    click.echo(_summary(results))


def _print_export(ask: Callable[[int], Results], k: int, format: str) -> None:
    from semplex.search.exporting.formats import all_matches, export

    is_limited = click.get_current_context().get_parameter_source("k") is not ParameterSource.DEFAULT
    results = ask(k) if is_limited else all_matches(ask)
    for notice in results.notices:
        note(notice)
    if not results.matches:
        note("No document matches the whole query, so the export is empty.")
    click.echo(export(results, format).encode(errors="replace"), nl=False)


def _summary(results: Results) -> str:
    if not results.hits:
        return "No results."
    shown = f"{len(results.hits):,} of {counted(results.total, 'hit')}."
    return (
        shown
        if results.matches == results.total
        else f"{shown} Matching the whole query: {results.matches:,}."
    )


def _print_understanding(results: Results) -> None:
    click.echo(f"Mode: {results.mode}")
    if results.subnet:
        click.echo(
            inert("Concepts: " + ", ".join(f"{node.text} ({node.stratum})" for node in results.subnet))
        )
    if results.expansions:
        click.echo("Expanded with:")
    for expansion in results.expansions:
        path = f"  ({' > '.join(expansion.path)})" if expansion.path else ""
        click.echo(inert(f"{INDENT}{expansion.weight:.2f}  {expansion.concept}{path}"))
    click.echo()


def _print_facets(results: Results) -> None:
    for name, values in results.facets.items():
        click.secho(inert(name), bold=True)
        for value in values:
            click.echo(f"{value.count:>9,}  {inert(value.filter)}")
        click.echo()
