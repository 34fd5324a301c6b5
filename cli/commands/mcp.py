"""`semplex mcp`"""

from pathlib import Path

import click

from semplex.cli.options import index_option


@click.command()
@index_option
def mcp(index: Path) -> None:
    """Let an assistant search and read the index, over MCP on standard input and output."""
    from semplex.web.assistants.server import create_server

    create_server(index.absolute()).run("stdio")
