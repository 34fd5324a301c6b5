"""`semplex serve`"""

import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from semplex.cli.display.output import note
from semplex.cli.options import DEFAULT_PORT, PORTS, host_option, index_option, sources_argument, token_option
from semplex.core.errors import SemplexError

if TYPE_CHECKING:
    from semplex.indexer.updater import Updater
    from semplex.search import Engine


WAITING_SECONDS = 0.02  # between looks for the first commit


@click.command()
@sources_argument
@host_option
@click.option("--port", type=PORTS, default=DEFAULT_PORT, show_default=True, help="0 takes any free port.")
@token_option
@click.option("--new", is_flag=True, help="If there is no index, start an empty one to upload into.")
@index_option
def serve(sources: tuple[Path, ...], host: str, port: int, token: str | None, new: bool, index: Path) -> None:
    """Serve the search page and its JSON API.

    It indexes any sources given, and follows all that the index has. Searching starts with the first commit.
    """
    from semplex.cli.display.compilation import announce_compilation
    from semplex.indexer.sources.uploads import create_empty_index
    from semplex.indexer.storage.manifest import MANIFEST
    from semplex.web.serving import server
    from semplex.web.serving.warming import warm

    if not sources and not (index / MANIFEST).exists():
        if not new:
            raise SemplexError(
                f"There is no index in {index}. Search a folder with `semplex serve FOLDER`, upload files "
                "in the browser with `semplex serve --new`, or build an index with `semplex index FOLDER`."
            )
        create_empty_index(index)
    announce_compilation()
    engine, updater = follow(index, sources)
    if not engine.snapshot.document_count and not sources:
        note("The index is empty. Add files on the Documents page.")
    warm(engine)
    server.serve(
        engine, host, port, announce_address, updater=updater, token=token, on_new_token=announce_token
    )


def follow(index: Path, sources: tuple[Path, ...], with_knowledge: bool = False) -> tuple[Engine, Updater]:
    """Update in the background until the command ends, and return once there is something to search.

    A wrong argument ends the command, as does any fault before there is an index.
    `with_knowledge` waits for every stage but the vectors. A read-only index is left as it is.
    """
    from semplex.cli.display.progress import Lines, background_progress
    from semplex.cli.display.updating import Outcomes, summary
    from semplex.indexer.stages import SLOW_STAGES
    from semplex.indexer.storage.manifest import MANIFEST
    from semplex.indexer.storage.turns import is_writable
    from semplex.indexer.updater import State, Updater
    from semplex.search import Engine
    from semplex.web.serving.warming import warm

    engine: Engine | None = None
    outcomes = Outcomes(lambda report: note(summary(report)))

    def on_outcome(state: State) -> None:
        if engine or not state.error or state.is_waiting:  # otherwise it ends the command, or comes again
            outcomes(state)
        if engine:
            warm(engine)  # which also lets go of the files of the commit before

    def can_serve() -> bool:
        state = updater.state
        has_begun = state.stage in SLOW_STAGES if with_knowledge else state.stage is not None
        return (has_begun or state.is_waiting) and (index / MANIFEST).exists()

    updater = click.get_current_context().with_resource(Updater(index, on_outcome, background_progress()))
    if not sources:
        engine = Engine.open(index)
        if is_writable(index):
            updater.watch()
        return engine, updater
    first = updater.request(sources, progress=Lines())
    while not first.done() and not can_serve():
        time.sleep(WAITING_SECONDS)
    if not can_serve():
        first.result()
    engine = Engine.open(index)
    updater.watch(sources)
    return engine, updater


def announce_address(url: str) -> None:
    click.echo(f"Serving on {url} (Ctrl-C stops)")


def announce_token(token: str) -> None:
    note(f"Whoever reaches this port can search. Changes need this token: {token}")
