"""A hit as text: its title, and each passage under its place."""

from typing import TYPE_CHECKING

import click

from semplex.cli.display.output import highlighted, inert

if TYPE_CHECKING:
    from semplex.search import Excerpt, Hit

INDENT = " " * 4


def print_hit(rank: int, hit: Hit, explain: bool) -> None:
    click.echo(f"{rank:>2}. " + click.style(inert(hit.title or hit.id), fg="cyan", bold=True))
    for passage in hit.passages:
        is_first = passage is hit.passages[0]
        place, score = _place(hit.id, passage, len(hit.passages) > 1), f"  score {hit.score:.3f}" * is_first
        click.secho(f"{INDENT}{inert(place)}{score}", dim=True)
        if passage.is_code:
            _print_code(passage)
        elif passage.snippet.text:
            click.echo(INDENT + highlighted(passage.snippet.text, passage.snippet.marks))
    if missing := hit.missing:
        click.secho(f"{INDENT}Missing: {inert(', '.join(missing))}", dim=True)
    if explain:
        shares = sorted(hit.signals.items(), key=lambda signal: -signal[1])
        click.echo(INDENT + ", ".join(f"{name} {share:.0%}" for name, share in shares if share))
    click.echo()


def _print_code(passage: Excerpt) -> None:
    at, snippet = 0, passage.snippet
    for line in snippet.text.split("\n"):
        marks = [(start - at, end - at) for start, end in snippet.marks if at <= start < at + len(line)]
        tabs = len(line) - len(line.lstrip("\t"))  # each is printed as one space
        click.echo(INDENT + "   " * tabs + highlighted(line, marks))
        at += len(line) + 1


def _place(id: str, passage: Excerpt, has_company: bool) -> str:
    if passage.line:
        return f"{id}:{passage.line}"
    if passage.anchor:
        return f"{id}#{passage.anchor}"
    if passage.page:
        return f"{id}, page {passage.page}"
    return f"{id}, passage {passage.number}" if has_company else id
