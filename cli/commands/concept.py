"""`semplex concept`"""

import shutil
import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from semplex.cli.display.output import inert, print_json
from semplex.cli.options import index_option, json_option
from semplex.core.wording import counted

if TYPE_CHECKING:
    from semplex.search.exploring.reports import (
        Branch,
        ConceptPath,
        ConceptReport,
        Neighbour,
        Overview,
        Sentence,
        ShownSimplex,
    )

INDENT = "  "
WIDEST = 110  # columns


@click.command()
@click.argument("name", nargs=-1)
@click.option("--to", metavar="NAME", help="Show the path to this concept.")
@click.option("-k", type=click.IntRange(min=1), default=10, show_default=True, help="How long a list may be.")
@index_option
@json_option
def concept(name: tuple[str, ...], to: str | None, k: int, index: Path, as_json: bool) -> None:
    """Describe a concept, or list the collection's leading concepts."""
    if to is not None and not name:
        raise click.UsageError("--to needs a concept to start from, as in `semplex concept wing --to lift`.")
    from semplex.cli.display.compilation import announce_compilation
    from semplex.search import Engine

    announce_compilation()
    engine = Engine.open(index)

    def show[R](report: R, layout: Callable[[R], Iterator[str]]) -> None:
        if as_json:
            print_json(report)
        else:
            click.echo("\n".join(map(inert, layout(report))))

    if to is not None:
        show(engine.concept_path(" ".join(name), to), _path)
    elif name:
        show(engine.concept(" ".join(name), k), _concept)
    else:
        show(engine.concepts(k), _overview)


def _concept(report: ConceptReport) -> Iterator[str]:
    yield f"{report['concept']} ({report['stratum']}), in {counted(report['document_count'], 'document')}"
    shown = f"{len(report['simplexes'])} of {report['simplex_count']:,}"
    sections = {
        "Attributes": _tree(report["tree"], INDENT),
        "Neighbours": _neighbours(report["neighbours"]),
        f"Simplexes ({shown})": _simplexes(report["simplexes"]),
        "Simplexes that intersect those": _simplexes(report["intersecting"]),
        "Documents": (f"{INDENT}{one['title']}  ({one['id']})" for one in report["documents"]),
    }
    for heading, section in sections.items():
        if lines := list(section):
            yield from ("", heading, *lines)


def _tree(branches: list[Branch], indent: str) -> Iterator[str]:
    for branch in branches:
        yield indent + branch["concept"]
        yield from _tree(branch["children"], indent + INDENT)


def _neighbours(neighbours: list[Neighbour]) -> Iterator[str]:
    for relation in dict.fromkeys(neighbour["relation"] for neighbour in neighbours):
        names = ", ".join(one["concept"] for one in neighbours if one["relation"] == relation)
        yield from textwrap.wrap(f"{INDENT}{relation}: {names}", _width(), subsequent_indent=2 * INDENT)


def _simplexes(simplexes: Sequence[ShownSimplex]) -> Iterator[str]:
    for simplex in simplexes:
        shared = ", ".join(cast(Sequence[str], simplex.get("shared", ())))
        meeting = f", meets another at {shared}" if shared else ""
        yield f"{INDENT}{simplex['phrase']}  ({counted(simplex['documents'], 'document')}{meeting})"
        yield from _quoted(simplex["sentence"])


def _quoted(sentence: Sentence) -> list[str]:
    text, margin = f"{sentence['text']} ({sentence['title'] or sentence['id']})", 3 * INDENT
    return textwrap.wrap(text, _width(), initial_indent=margin, subsequent_indent=margin)


def _width() -> int:
    return min(shutil.get_terminal_size().columns, WIDEST)


def _path(report: ConceptPath) -> Iterator[str]:
    if not report["path"]:
        yield f"No short path joins {report['from']} and {report['to']}."
        return
    yield report["from"]
    for name, edge in zip(report["path"][1:], report["edges"], strict=True):
        yield f"{INDENT}-> {name}  ({edge['relation']}, cost {edge['cost']:.2f})"
        if edge["sentence"]:
            yield from _quoted(edge["sentence"])


def _overview(report: Overview) -> Iterator[str]:
    if not report["concepts"]:
        yield "The collection is too small to have leading concepts."
    width = max((len(entry["concept"]) for entry in report["concepts"]), default=0)
    for rank, entry in enumerate(report["concepts"], 1):
        yield f"{rank:>2}. {entry['concept']:<{width}}  {', '.join(entry['neighbours'])}"
