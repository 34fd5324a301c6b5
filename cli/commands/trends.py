"""`semplex trends`"""

import click


@click.command()
def trends() -> None:
    raise NotImplementedError
