"""`semplex related`"""

from pathlib import Path

import click

from semplex.cli.display.output import inert, print_json
from semplex.cli.options import count_option, index_option, json_option

INDENT = " " * 4
TIES_SHOWN = 3


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@count_option
@index_option
@json_option
def related(ids: tuple[str, ...], k: int, index: Path, as_json: bool) -> None:
    """List the documents related to one or several."""
    from semplex.cli.display.compilation import announce_compilation
    from semplex.search import Engine

    announce_compilation()
    report = Engine.open(index).related(ids, k)
    if as_json:
        print_json(report)
        return
    for rank, one in enumerate(report["related"], 1):
        click.echo(f"{rank:>2}. " + click.style(inert(one["title"] or one["id"]), fg="cyan", bold=True))
        click.secho(f"{INDENT}{inert(one['id'])}  score {one['score']:.3f}", dim=True)
        click.echo(INDENT + inert(one["reason"]))
        ties = one["to"] if len(report["documents"]) > 1 else []
        for tie in ties[:TIES_SHOWN]:
            click.echo(inert(f"{INDENT}  with {tie['id']}: {tie['reason']}"))
        if rest := ties[TIES_SHOWN:]:
            click.echo(inert(f"{INDENT}  and with {', '.join(tie['id'] for tie in rest)}"))
        click.echo()
    if not report["related"]:
        click.echo("No related documents.")
