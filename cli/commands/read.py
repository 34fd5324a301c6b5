"""`semplex read`"""

from pathlib import Path

import click

from semplex.cli.display.output import inert, note, print_json
from semplex.cli.options import index_option, json_option


@click.command()
@click.argument("id")
@click.option("--offset", type=click.IntRange(min=0), default=0, help="The first passage to print, from 0.")
@click.option("-k", type=click.IntRange(min=1), default=10, show_default=True, help="How many passages.")
@index_option
@json_option
def read(id: str, offset: int, k: int, index: Path, as_json: bool) -> None:
    """Print a document's fields and passages, as the index holds them."""
    from semplex.corpora.document import field_text
    from semplex.search import Engine

    document = Engine.open(index).read(id, offset, k)
    if as_json:
        print_json(document)
        return
    click.secho(inert(document["title"] or document["id"]), bold=True)
    for name, value in document["fields"].items():
        click.echo(inert(f"{name}: {field_text(value)}"))
    for passage in document["passages"]:
        click.echo("\n".join(["", *map(inert, passage["text"].split("\n"))]))
    if offset + k < document["passage_count"]:
        note(f"There are {document['passage_count']:,} passages. Go on with --offset {offset + k}.")
