"""`semplex index`"""

from pathlib import Path

import click

from semplex.cli.display.output import print_json
from semplex.cli.options import index_option, json_option, sources_argument


@click.command()
@sources_argument
@click.option(
    "--knowledge/--no-knowledge",
    default=None,
    help="Whether to build simplexes, semNet and ERank. On in a new index; remembered.",
)
@click.option(
    "--vectors/--no-vectors",
    default=None,
    help="Whether to embed passages, with a model downloaded once. On in a new index; remembered.",
)
@click.option(
    "--ocr/--no-ocr",
    default=None,
    help="Whether to recognise the text of scans and pictures. On in a new index; remembered.",
)
@click.option(
    "--model",
    metavar="NAME_OR_DIR",
    help="A sentence model: english, multilingual, a name on the Hugging Face hub or a folder. Remembered.",
)
@click.option(
    "--min-cocitations",
    type=click.IntRange(min=1),
    metavar="N",
    help="The co-citations that endorse a link. 1 in a new index; remembered.",
)
@click.option(
    "--language",
    metavar="NAME",
    help="Such as french or fr, for the stemmer and stop words. auto in a new index; remembered.",
)
@click.option(
    "--vocabulary",
    "vocabularies",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="An RDF vocabulary, a list of synonyms, or WordNet's folder. May be repeated; remembered.",
)
@click.option("--id-column", metavar="NAME", default="", help="The id of the records in the SOURCEs named.")
@click.option("--title-column", metavar="NAME", default="", help="Their title.")
@click.option(
    "--text-column",
    metavar="NAME",
    multiple=True,
    help="Their text. May be repeated. Columns that are not named are guessed; named ones are remembered.",
)
@click.option("--rebuild", is_flag=True, help="Read every document again, keeping sources and settings.")
@click.option(
    "--forget",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="SOURCE",
    help="Drop a source and its documents, or a vocabulary, from the index. May be repeated.",
)
@click.option("--watch", is_flag=True, help="Keep running, and update whenever a source changes.")
@click.option(
    "--cluster",
    metavar="ADDRESS",
    help="Extract, embed and run OCR on this Dask cluster, such as tcp://HOST:8786. Not remembered.",
)
@index_option
@json_option
def index(
    sources: tuple[Path, ...],
    index: Path,
    as_json: bool,
    watch: bool,
    id_column: str,
    title_column: str,
    text_column: tuple[str, ...],
    **options: object,
) -> None:
    """Build the index, or bring it up to date.

    A SOURCE is a folder, a document, a file of records or a BEIR folder. The index remembers its
    sources, so `semplex index` alone picks up new, changed and deleted documents.
    """
    from msgspec import to_builtins

    from semplex.cli.display.compilation import announce_compilation
    from semplex.cli.display.updating import summary, update_with_progress, watch_forever
    from semplex.indexer import Columns, Report

    def show(report: Report) -> None:
        if as_json:
            print_json(to_builtins(report))
        else:
            click.echo(summary(report))

    if watch and options["cluster"] is not None:
        raise click.UsageError(
            "--cluster serves one update. Build with it first, and then use --watch alone."
        )
    if id_column or title_column or text_column:
        options["columns"] = Columns(id_column, title_column, text_column)
    announce_compilation()
    if watch:
        watch_forever(index, sources, show, **options)
    else:
        show(update_with_progress(index, sources, **options))
