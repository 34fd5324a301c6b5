"""`semplex demo`"""

import sys
import threading
import webbrowser
from functools import partial
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from semplex.cli.commands.serve import announce_address, announce_token, follow
from semplex.cli.display.output import note
from semplex.cli.options import DEFAULT_PORT, PORTS, host_option, token_option
from semplex.core.errors import SemplexError

ANY_FREE_PORT = 0


@click.command()
@host_option
@click.option("--port", type=PORTS, help=f"By default {DEFAULT_PORT}, or a free port if that is busy.")
@click.option(
    "--index",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Keep the sample's index in this folder, instead of a temporary one.",
)
@token_option
@click.pass_context
def demo(context: click.Context, host: str, port: int | None, index: Path | None, token: str | None) -> None:
    """Index the sample collection and open its search page."""
    from semplex.cli.display.compilation import announce_compilation
    from semplex.web.serving.server import serve
    from semplex.web.serving.warming import warm

    articles = (
        context.with_resource(resources.as_file(resources.files("semplex.corpora"))) / "sample/articles"
    )
    if not index:
        note("Uploads and grades last until the demo ends. To keep them, give --index DIR.")
        # Windows cannot delete the files that are still mapped when the demo ends.
        scratch = TemporaryDirectory(prefix="semplex-demo-", ignore_cleanup_errors=True)
        index = Path(context.with_resource(scratch))
    announce_compilation()
    engine, updater = follow(index, (articles,), with_knowledge=True)
    warm(engine)
    serve_on = partial(serve, engine, host, updater=updater, token=token, on_new_token=announce_token)
    try:
        serve_on(DEFAULT_PORT if port is None else port, _welcome)
    except SemplexError:
        if port is not None:
            raise
        serve_on(ANY_FREE_PORT, _welcome)


def _welcome(url: str) -> None:
    announce_address(url)
    note('Try "how do wings stall?". For your own documents, run `semplex serve FOLDER`.')
    if sys.stdin.isatty() and sys.stdout.isatty():
        # Some browsers return only when they close, and would wait for a server that waits for them.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
