"""The `semplex` program: its commands, and how they end.

A command imports the engine inside its function, so that `--help` loads no numeric library.
"""

import atexit
import gc
import io
import signal
import sys
from functools import partial

import click

from semplex.cli.commands import (
    analyse,
    categorise,
    check,
    compare,
    concept,
    demo,
    document,
    evaluate,
    export,
    index,
    links,
    mcp,
    parse,
    read,
    related,
    search,
    serve,
    status,
    topics,
    trends,
    tune,
)
from semplex.cli.display.output import inert
from semplex.core.errors import SemplexError

INTERRUPTED = 128 + signal.SIGINT  # the exit status that shells give Ctrl-C
LONG_RUNNING = ("demo", "index", "mcp", "serve")  # they drop old commits, so they collect garbage as usual
OBJECTS_BETWEEN_COLLECTIONS = 100_000  # in the other commands; Python's default is 700
NO_KERNEL_CACHE = (
    "Compiled kernels cannot be kept, as neither the installation nor the home folder is writable. "
    "Set NUMBA_CACHE_DIR to a folder that is."
)
COMMANDS = {
    "analyse": analyse.analyse,
    "categorise": categorise.categorise,
    "check": check.check,
    "compare": compare.compare,
    "concept": concept.concept,
    "demo": demo.demo,
    "document": document.document,
    "eval": evaluate.evaluate,
    "export": export.export,
    "index": index.index,
    "links": links.links,
    "mcp": mcp.mcp,
    "parse": parse.parse,
    "read": read.read,
    "related": related.related,
    "search": search.search,
    "serve": serve.serve,
    "status": status.status,
    "topics": topics.topics,
    "trends": trends.trends,
    "tune": tune.tune,
}


class Program(click.Group):
    """Ends on a user's mistake with its message, and on Ctrl-C with none. Click quiets a closed pipe."""

    def invoke(self, context: click.Context) -> object:
        try:
            return super().invoke(context)
        except SemplexError as error:
            raise click.ClickException("\n".join(map(inert, str(error).split("\n")))) from error
        except RuntimeError as error:
            if "no locator available" not in str(error):  # numba's words; it has no class for this
                raise
            raise click.ClickException(NO_KERNEL_CACHE) from error
        except KeyboardInterrupt:
            context.exit(INTERRUPTED)


@click.group(
    "semplex", cls=Program, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="semplex")
@click.pass_context
def main(context: click.Context) -> None:
    """Semantic search over your own documents. Try `semplex demo`."""
    _collect_less(context)
    _print_any_letter()


def _print_any_letter() -> None:
    """On Windows, output to a file or a pipe is in a code page that lacks most of them."""
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding.lower() != "utf-8":
        sys.stdout.reconfigure(errors="backslashreplace")


def _collect_less(context: click.Context) -> None:
    """Sweeping numba's objects, while they load and again at exit, would take a third of a search's time."""
    atexit.register(gc.freeze)
    if context.invoked_subcommand not in LONG_RUNNING:
        context.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
