"""`semplex links`"""

from pathlib import Path

import click

from semplex.cli.display.output import inert, print_json
from semplex.cli.options import count_option, index_option, json_option
from semplex.core.wording import counted


@click.command()
@count_option
@index_option
@json_option
def links(k: int, index: Path, as_json: bool) -> None:
    """Show the endorsed links, and the top documents by ERank."""
    from semplex.cli.display.compilation import announce_compilation
    from semplex.search import Engine

    announce_compilation()
    graph = Engine.open(index).links(k)
    if as_json:
        print_json(graph)
        return
    click.echo(f"{counted(graph['links'], 'link')} between documents, {graph['endorsed']:,} endorsed.")
    if graph["endorsed"]:
        documents, parts = counted(graph["documents"], "document"), counted(graph["components"], "component")
        click.echo(
            f"Endorsed links join {documents} in {parts}; the largest has {graph['largest_component']:,}."
        )
    if graph["kendall_tau"] is not None:
        click.echo(f"Kendall's tau between ERank and PageRank is {graph['kendall_tau']:.3f}.")
    for rank, document in enumerate(graph["top"], 1):
        click.echo(inert(f"{rank:>2}. {document['erank']:<#10.4g}{document['title']}  ({document['id']})"))
