"""`semplex status`"""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from semplex.cli.display.output import inert, print_json
from semplex.cli.options import index_option, json_option
from semplex.core.wording import counted

if TYPE_CHECKING:
    from semplex.indexer.status import Unavailable

COUNTS = ("documents", "passages", "words", "concepts", "simplexes", "links", "endorsed")


@click.command()
@index_option
@json_option
def status(index: Path, as_json: bool) -> None:
    """Show what the index holds, and what it had to skip."""
    from semplex.search import Engine

    facts = Engine.open(index).status()
    if as_json:
        print_json(facts)
        return
    rows = [
        *((name, f"{count:,}") for name in COUNTS if (count := facts.get(name)) is not None),
        ("stages", ", ".join(facts["stages"])),
        ("size", f"{facts['bytes'] / 1e6:,.1f} MB"),
        ("settings", _listed(facts["settings"])),
        *(("tuned", f"{column}: {_listed(weights)}") for column, weights in facts["tuned"].items()),
        *(("source", source) for source in facts["sources"]),
        *(("unavailable", _unavailable(one)) for one in facts["unavailable"]),
        *(("skipped", f"{skipped['id']}: {skipped['reason']}") for skipped in facts["skipped"]),
    ]
    for name, value in rows:
        click.echo(f"{name.capitalize():<10} {inert(value)}")
    if facts["links"] == 0:
        click.echo("No document links to another, so ERank plays no part in ranking.")


def _unavailable(part: Unavailable) -> str:
    remedy = f"`semplex index --forget {shlex.quote(part['path'])}` drops"
    return f"{part['path']}: {part['reason']} {remedy} its {counted(part['documents'], 'document')}."


def _listed(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())
