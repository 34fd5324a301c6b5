"""`semplex parse`"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from semplex.cli.display.output import inert, print_json
from semplex.cli.options import index_option, json_option

if TYPE_CHECKING:
    from semplex.search.subnet import Node

DEEPEST_INDENT = 20  # levels; a pasted page may make a chain of thousands


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="TEXT...")
@index_option
@json_option
@click.pass_context
def parse(context: click.Context, words: tuple[str, ...], index: Path, as_json: bool) -> None:
    """Show how a query is understood. With `-`, read one query a line from standard input."""
    from semplex.cli.display.compilation import announce_compilation
    from semplex.core.limits import check_length
    from semplex.indexer.text.analyser import Analyser
    from semplex.search import Engine
    from semplex.search.subnet import parse_subnet

    announce_compilation()
    is_named = context.get_parameter_source("index") is not ParameterSource.DEFAULT
    engine = Engine.open(index).pinned() if is_named or index.exists() else None
    analyser = engine.snapshot.analyser if engine else Analyser()
    knowledge = engine.snapshot.knowledge if engine else None
    for query in _lines() if words == ("-",) else [" ".join(words)]:
        check_length(query)
        nodes = parse_subnet(query, analyser, knowledge)
        expansions = engine.search(query, operators=False, correct=False).expansions if engine else []
        if as_json:
            print_json(
                {"query": query, "nodes": [*map(asdict, nodes)], "expansions": [*map(asdict, expansions)]}
            )
            continue
        for line in _draw(nodes) if nodes else ["The query has no words."]:
            click.echo(inert(line))
        if expansions:
            click.echo("Expanded with:")
        for expansion in expansions:
            click.echo(
                inert(f"    {expansion.weight:.2f}  {expansion.concept}  ({' > '.join(expansion.path)})")
            )


def _lines() -> Iterator[str]:
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", errors="replace").rstrip("\r\n")


def _draw(nodes: Sequence[Node]) -> Iterator[str]:
    """One line a node, indented below its parent."""
    children: dict[int | None, list[int]] = {}
    for number, node in enumerate(nodes):
        children.setdefault(node.parent, []).append(number)
    waiting = [(children[None][0], 0)]
    while waiting:
        number, depth = waiting.pop()
        node = nodes[number]
        relation = f"[{node.relation}] " if node.relation else ""
        yield f"{'    ' * min(depth, DEEPEST_INDENT)}{relation}{node.text}  ({node.stratum}, {node.role})"
        waiting += [(child, depth + 1) for child in reversed(children.get(number, []))]
