"""`semplex topics`"""

from pathlib import Path

import click

from semplex.cli.display.output import inert, note, print_json
from semplex.cli.options import index_option, json_option
from semplex.core.wording import counted

EXAMPLES_SHOWN = 3


@click.command()
@click.argument("query", nargs=-1, metavar="[QUERY]")
@click.option(
    "-k", type=click.IntRange(min=1), help="How many topics. By default their number suits the documents."
)
@click.option("--assignments", is_flag=True, help="Also give each document's topic.")
@index_option
@json_option
def topics(query: tuple[str, ...], k: int | None, assignments: bool, index: Path, as_json: bool) -> None:
    """Show the topics of the collection, or of the matches of QUERY."""
    from semplex.cli.display.compilation import announce_compilation
    from semplex.search import Engine

    announce_compilation()
    report = Engine.open(index).topics(" ".join(query), k, assignments=assignments)
    if as_json:
        print_json(report)
        return
    for notice in report["notices"]:
        note(notice)
    for topic in report["topics"]:
        label = click.style(inert(topic["label"]), fg="cyan", bold=True)
        click.echo(f"{topic['id']:>2}. {label}  ({counted(topic['documents'], 'document')})")
        examples = [one["title"] or one["id"] for one in topic["examples"][:EXAMPLES_SHOWN]]
        for name, items in (
            ("concepts", topic["concepts"]),
            ("simplexes", topic["simplexes"]),
            ("examples", examples),
        ):
            if items:
                click.echo("    " + click.style(f"{name:<10}", dim=True) + inert("; ".join(items)))
        click.echo()
    for id, number in report.get("assignments", {}).items():
        click.echo(f"{number}\t{inert(id)}")
