"""`semplex status`"""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from semplex.cli.display.output import inert, print_json
from semplex.cli.options import index_option, json_option
from semplex.core.wording import counted, percent

if TYPE_CHECKING:
    from semplex.indexer.status import LeftOutFiles, Unavailable

COUNTS = ("documents", "passages", "words", "concepts", "simplexes", "links", "endorsed")
EXTENSIONS_SHOWN = 12


@click.command()
@index_option
@json_option
def status(index: Path, as_json: bool) -> None:
    """Show what the index holds, what it had to skip, and what it leaves out."""
    from semplex.search import Engine

    facts = Engine.open(index).status()
    if as_json:
        print_json(facts)
        return
    rows = [
        *((name, f"{count:,}") for name in COUNTS if (count := facts.get(name)) is not None),
        ("language", facts["language_label"]),
        ("stages", ", ".join(facts["stages"])),
        *(
            [("vectors", f"{percent(facts['embedded'])} of the passages, by {facts['model']}")]
            if facts["model"]
            else []
        ),
        ("size", f"{facts['bytes'] / 1e6:,.1f} MB"),
        ("settings", _listed(facts["settings"])),
        *(("tuned", f"{column}: {_listed(weights)}") for column, weights in facts["tuned"].items()),
        *(("source", source) for source in facts["sources"]),
        *(("unavailable", _unavailable(one)) for one in facts["unavailable"]),
        *(("left out", _left_out(one)) for one in facts["left_out"]),
        *(("skipped", f"{skipped['id']}: {skipped['reason']}") for skipped in facts["skipped"]),
    ]
    for name, value in rows:
        click.echo(f"{name.capitalize():<10} {inert(value)}")
    if facts["left_out"]:
        click.echo("To let a file or folder in, add `!NAME` to .semplexignore, or name it as a source.")
    if facts["links"] == 0:
        click.echo("No document links to another, so ERank plays no part in ranking.")


def _unavailable(part: Unavailable) -> str:
    remedy = f"`semplex index --forget {shlex.quote(part['path'])}` drops"
    return f"{part['path']}: {part['reason']} {remedy} its {counted(part['documents'], 'document')}."


def _left_out(group: LeftOutFiles) -> str:
    kinds = [f"{count:,} {suffix or 'without extension'}" for suffix, count in group["extensions"].items()]
    kinds[EXTENSIONS_SHOWN:] = ["…"] if kinds[EXTENSIONS_SHOWN:] else []
    parts = [f"{counted(group['files'], 'file')} ({', '.join(kinds)})"] if group["files"] else []
    parts += [counted(group["folders"], "folder")] if group["folders"] else []
    return f"{group['reason']}: {' and '.join(parts)}, such as {', '.join(group['examples'])}"


def _listed(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())
