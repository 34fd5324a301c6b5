"""Options and arguments that several commands share."""

from pathlib import Path

import click

DEFAULT_INDEX = ".semplex"
DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
PORTS = click.IntRange(0, 65535)

index_option = click.option(
    "--index",
    type=click.Path(path_type=Path),
    default=DEFAULT_INDEX,
    show_default=True,
    metavar="DIR",
    help="The index folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
mode_option = click.option(
    "--mode",
    type=click.Choice(["full", "keyword", "deep"]),
    default="full",
    show_default=True,
    help="keyword is plain BM25; full uses every stage of the index; deep then reads the best passages.",
)
count_option = click.option(
    "-k", type=click.IntRange(min=1), default=10, show_default=True, help="How many documents to list."
)
host_option = click.option(
    "--host", default=DEFAULT_HOST, show_default=True, help="The address to listen on."
)
token_option = click.option(
    "--token",
    envvar="SEMPLEX_TOKEN",
    show_envvar=True,
    metavar="SECRET",
    help="Changes from the page or the API need this. Off loopback, one is made up if none is given.",
)
sources_argument = click.argument("sources", nargs=-1, type=click.Path(path_type=Path), metavar="[SOURCE]...")
