"""`semplex serve`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from semplex.cli.options import DEFAULT_PORT, PORTS, host_option, index_option, sources_argument
from semplex.cli.output import note

if TYPE_CHECKING:
    from semplex.search import Engine


WARMING_CHARACTERS = 100


@click.command()
@sources_argument
@host_option
@click.option("--port", type=PORTS, default=DEFAULT_PORT, show_default=True, help="0 takes any free port.")
@index_option
def serve(sources: tuple[Path, ...], host: str, port: int, index: Path) -> None:
    """Serve the search page and its JSON API.

    Given sources, index them first.
    """
    from semplex.web import server

    server.serve(prepare_engine(index, sources), host, port, announce_address)


def prepare_engine(index: Path, sources: tuple[Path, ...]) -> "Engine":
    """Index any `sources`, and run a search so that the first visitor does not wait for the kernels."""
    from semplex.cli.compilation import announce_compilation
    from semplex.cli.updating import summary, update_with_progress
    from semplex.search import Engine

    announce_compilation()
    if sources:
        note(summary(update_with_progress(index, sources)))
    engine = Engine.open(index)
    _warm(engine)
    return engine


def announce_address(url: str) -> None:
    click.echo(f"Serving on {url} (Ctrl-C stops)")


def _warm(engine: "Engine") -> None:
    """Search for the opening of a stored document, since a query without hits leaves most kernels unused."""
    from semplex.search.engine import MODES

    snapshot = engine.snapshot
    if snapshot.document_count and (
        document := engine.document(snapshot.identify(int(snapshot.live.argmax())))
    ):
        opening = " ".join([document.title, *(passage.text for passage in document.passages[:1])])
        for mode in MODES:
            engine.search(opening[:WARMING_CHARACTERS], mode=mode).to_json()
