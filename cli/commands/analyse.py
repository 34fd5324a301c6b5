"""`semplex analyse`"""

from pathlib import Path

import click

from semplex.cli.commands.document import entries_option, print_analysis
from semplex.cli.display.output import inert, print_json
from semplex.cli.options import index_option, json_option
from semplex.core.errors import SemplexError

LARGEST_INPUT_MB = 8


@click.command()
@click.argument("file", type=click.Path(allow_dash=True))
@entries_option
@index_option
@json_option
def analyse(file: str, k: int, index: Path, as_json: bool) -> None:
    """Find the collection's concepts in a file, or with - in standard input, without indexing it."""
    from semplex.cli.display.compilation import announce_compilation
    from semplex.corpora.reading import read_document
    from semplex.search import Engine

    announce_compilation()
    engine = Engine.open(index)
    report = engine.analyse(_standard_input() if file == "-" else read_document(Path(file), "new"), k)
    if as_json:
        print_json(report)
        return
    click.secho(inert(report["title"] or "Standard input"), bold=True)
    print_analysis(report)


def _standard_input() -> str:
    from semplex.corpora.files.decoding import decode

    with click.open_file("-", "rb") as stream:
        data = stream.read(LARGEST_INPUT_MB * 2**20 + 1)
    if len(data) > LARGEST_INPUT_MB * 2**20:
        raise SemplexError(f"The input is over {LARGEST_INPUT_MB} MB. Analyse it in parts.")
    return decode(data)
