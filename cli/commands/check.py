"""`semplex check`"""

from dataclasses import asdict
from pathlib import Path

import click

from semplex.cli.display.output import inert, print_json
from semplex.cli.options import index_option, json_option
from semplex.core.errors import SemplexError
from semplex.core.wording import counted


@click.command()
@index_option
@json_option
def check(index: Path, as_json: bool) -> None:
    """Verify the checksum of every file in the index."""
    from semplex.indexer import check_index

    verdict = check_index(index)
    if as_json:
        print_json({"ok": verdict.ok, **asdict(verdict)})
    elif verdict.ok:
        click.echo(f"The index is intact: {counted(verdict.files, 'file')}, {verdict.bytes / 1e6:,.1f} MB.")
    else:
        for fault in verdict.faults:
            click.echo(inert(f"{fault.file} {fault.fault}"))
    if not verdict.ok:
        raise SemplexError(
            f"The index in {index} is damaged. "
            "Run `semplex index --rebuild` to build it again from its sources."
        )
