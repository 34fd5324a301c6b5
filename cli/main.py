"""The `semplex` program: its commands, and how they end.

A command imports the engine inside its function, so that `--help` loads no numeric library.
"""

import signal

import click

from semplex.cli import (
    analyse,
    check,
    compare,
    concept,
    demo,
    document,
    evaluate,
    export,
    index,
    links,
    parse,
    search,
    serve,
    status,
    tune,
)
from semplex.cli.output import inert
from semplex.corpora.errors import SemplexError

INTERRUPTED = 128 + signal.SIGINT  # the exit status that shells give Ctrl-C
COMMANDS = {
    "analyse": analyse.analyse,
    "check": check.check,
    "compare": compare.compare,
    "concept": concept.concept,
    "demo": demo.demo,
    "document": document.document,
    "eval": evaluate.evaluate,
    "export": export.export,
    "index": index.index,
    "links": links.links,
    "parse": parse.parse,
    "search": search.search,
    "serve": serve.serve,
    "status": status.status,
    "tune": tune.tune,
}


class Program(click.Group):
    """Ends on a user's mistake with its message, and on Ctrl-C with none. Click quiets a closed pipe."""

    def invoke(self, context: click.Context) -> object:
        try:
            return super().invoke(context)
        except SemplexError as error:
            raise click.ClickException("\n".join(map(inert, str(error).split("\n")))) from error
        except KeyboardInterrupt:
            context.exit(INTERRUPTED)


@click.group(
    "semplex", cls=Program, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="semplex")
def main() -> None:
    """Semantic search over your own documents. Try `semplex demo`."""
