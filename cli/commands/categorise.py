"""`semplex categorise`"""

from pathlib import Path

import click

from semplex.cli.display.output import inert, print_json
from semplex.cli.options import index_option, json_option
from semplex.core.wording import counted, percent

LISTED = 20


@click.command()
@click.argument("field")
@click.option(
    "-k", type=click.IntRange(min=1), help=f"How many suggestions to list: {LISTED}, or in JSON all."
)
@click.option("--value", help="List only the suggestions of this value.")
@click.option(
    "--show/--hide", default=True, show_default=True, help="Whether searches show them from now on."
)
@index_option
@json_option
def categorise(field: str, k: int | None, value: str | None, show: bool, index: Path, as_json: bool) -> None:
    """Suggest values of FIELD for the documents that lack it. No file of yours is changed."""
    from semplex.cli.display.compilation import announce_compilation
    from semplex.search import Engine

    announce_compilation()
    report = Engine.open(index).categorise(field, k or (None if as_json else LISTED), value=value, show=show)
    if as_json:
        print_json(report)
        return
    field, total = inert(report["field"]), report["total"]
    click.echo(
        f"{counted(total, 'suggestion')} for {field}, from {counted(report['examples'], 'example')}. "
        f"Cross-validated accuracy: {percent(report['accuracy'])}, "
        f"against {percent(report['baseline'])} for always the commonest value."
    )
    width = max((len(one["value"]) for one in report["suggestions"]), default=0)
    for one in report["suggestions"]:
        named = f"{one['title']}  ({one['id']})" if one["title"] else one["id"]
        click.echo(inert(f"{percent(one['confidence']):>5}  {one['value']:<{width}}  {named}"))
    if more := total - len(report["suggestions"]):
        click.echo(f"… and {more:,} more. -k lists them.")
    if total:
        click.echo(f"Search them with suggested.{field}:VALUE, and confirm them on the page /categorise.")
