"""`semplex export`"""

from pathlib import Path

import click

from semplex.cli.options import index_option


@click.command()
@click.argument("part", type=click.Choice(["semnet", "simplexes", "erank"]), default="semnet")
@index_option
def export(part: str, index: Path) -> None:
    """Write a part of the knowledge base to standard output.

    semnet, the default, is SKOS Turtle. simplexes and erank are JSON, a record on each line.
    """
    from semplex.cli.display.compilation import announce_compilation
    from semplex.indexer import export_knowledge

    announce_compilation()
    with click.open_file("-", "wb") as output:
        output.writelines(map(str.encode, export_knowledge(index, part)))
        output.flush()
