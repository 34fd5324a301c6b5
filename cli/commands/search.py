"""`semplex search`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from semplex.cli.display.output import highlighted, inert, note, print_json
from semplex.cli.options import count_option, index_option, json_option, mode_option
from semplex.core.wording import counted

if TYPE_CHECKING:
    from semplex.search import Hit, Results

INDENT = " " * 4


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
    help="relevance, newest, oldest, erank, or a field of numbers or dates: FIELD ascends, -FIELD descends.",
)
@click.option("--facets", is_flag=True, help="Count the hits by type, year, folder and other fields.")
@click.option("--literal", is_flag=True, help="Do not correct the spelling.")
@click.option("--explain", is_flag=True, help="Show the concepts, the expansions and each signal's share.")
@index_option
@json_option
def search(
    words: tuple[str, ...],
    k: int,
    mode: str,
    sort: str,
    facets: bool,
    literal: bool,
    explain: bool,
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
    from semplex.search import Engine

    announce_compilation()
    results = Engine.open(index).search(" ".join(words), k, mode, correct=not literal, sort=sort)
    if as_json:
        print_json(results.to_json(facets=facets))
        return
    for notice in results.notices:
        note(notice)
    if results.corrected:
        note("For a literal search, add --literal.")
    if explain:
        _print_understanding(results)
    for rank, hit in enumerate(results.hits, 1):
        _print_hit(rank, hit, explain)
    if facets:
        _print_facets(results)
    click.echo(
        f"{len(results.hits):,} of {counted(results.total, 'hit')}." if results.hits else "No results."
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


def _print_hit(rank: int, hit: Hit, explain: bool) -> None:
    click.echo(f"{rank:>2}. " + click.style(inert(hit.title or hit.id), fg="cyan", bold=True))
    click.secho(f"{INDENT}{inert(_place(hit))}  score {hit.score:.3f}", dim=True)
    if hit.is_code:
        _print_code(hit)
    elif hit.snippet:
        click.echo(INDENT + highlighted(hit.snippet, hit.marks))
    if explain:
        shares = sorted(hit.signals.items(), key=lambda signal: -signal[1])
        click.echo(INDENT + ", ".join(f"{name} {share:.0%}" for name, share in shares if share))
    click.echo()


def _print_code(hit: Hit) -> None:
    at = 0
    for line in hit.snippet.split("\n"):
        marks = [(start - at, end - at) for start, end in hit.marks if at <= start < at + len(line)]
        tabs = len(line) - len(line.lstrip("\t"))  # each is printed as one space
        click.echo(INDENT + "   " * tabs + highlighted(line, marks))
        at += len(line) + 1


def _place(hit: Hit) -> str:
    if hit.line:
        return f"{hit.id}:{hit.line}"
    if hit.passage.anchor:
        return f"{hit.id}#{hit.passage.anchor}"
    return f"{hit.id}, page {hit.passage.page}" if hit.passage.page else hit.id
