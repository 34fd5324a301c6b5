"""`semplex document`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from semplex.cli.display.output import inert, print_json
from semplex.cli.options import index_option, json_option
from semplex.core.wording import counted

if TYPE_CHECKING:
    from semplex.search.exploring.reports import (
        DocumentName,
        TextReport,
    )

entries_option = click.option(
    "-k", type=click.IntRange(min=1), default=10, show_default=True, help="How many entries each list has."
)


@click.command()
@click.argument("id")
@entries_option
@index_option
@json_option
def document(id: str, k: int, index: Path, as_json: bool) -> None:
    """Show a document's concepts, related documents and links."""
    from semplex.cli.display.compilation import announce_compilation
    from semplex.search import Engine

    announce_compilation()
    report = Engine.open(index).explore_document(id, k)
    if as_json:
        print_json(report)
        return
    click.secho(inert(_name(report)), bold=True)
    print_analysis(report)
    for heading, links in (("Links out", report["links_out"]), ("Links in", report["links_in"])):
        if links and links["total"]:
            _section(
                f"{heading}: {links['total']:,}, of which {links['endorsed']:,} endorsed",
                [f"{link['endorsement'] or '-':<8.2}{_name(link)}" for link in links["top"]],
            )


def print_analysis(report: TextReport) -> None:
    """The concepts, simplexes and related documents of a document or a text."""
    _section(
        "Concepts",
        [f"{one['concept']}  ({counted(one['mentions'], 'mention')})" for one in report["concepts"]],
    )
    _section(
        f"Simplexes: {report['simplex_count']:,}",
        [
            line
            for one in report["simplexes"]
            for line in (
                f"{one['phrase']}  ({counted(one['documents'], 'document')})",
                f"    {one['sentence']['text']}",
            )
        ],
    )
    _section(
        "Related documents",
        [line for one in report["related"] for line in (_name(one), f"    {one['reason']}")],
    )


def _section(heading: str, lines: list[str]) -> None:
    click.secho(f"\n{heading}", bold=True)
    for line in lines or ["none"]:
        click.echo(f"  {inert(line)}")


def _name(document: DocumentName) -> str:
    return f"{document['title']}  ({document['id']})".lstrip()
