"""Measures the query parser: consistency index, agreement of rewordings, subnet coherence and speed.

    python -m benchmarks.parsing [--index DIR] [--queries FILE]

Prints one JSON object. Coherence needs an index; it and speed are taken over the queries, one a line.
"""

import argparse
import json
import time
from collections.abc import Callable, Hashable
from itertools import combinations
from pathlib import Path
from statistics import fmean, median

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from semplex.indexer.text.analyser import Analyser
from semplex.knowledge.base import KnowledgeBase
from semplex.search import Engine
from semplex.search.parsing.tags import KEYWORD_TAGS
from semplex.search.subnet import Node, canonical_form, parse_subnet
from training.treebank import DATA, TREEBANKS, Sentence, read_treebank

REWORDINGS = ("rewordings.txt", "rewordings-unseen.txt")
LENGTHS = range(4, 21)
LEAST_KEYWORDS = 3
ANALYSER = Analyser()

Tree = tuple[dict[int, int], list[int | None]]  # the node of each token that has one, and each node's parent


def parsed_tree(sentence: Sentence) -> Tree:
    text, starts = sentence.spaced()
    nodes = parse_subnet(text, ANALYSER, None)
    homes = {
        at: number
        for at, (start, form) in enumerate(zip(starts, sentence.forms, strict=True))
        for number, node in enumerate(nodes)
        if node.start < start + len(form) and start < node.end
    }
    return homes, [node.parent for node in nodes]


def baseline_tree(sentence: Sentence, is_chain: bool) -> Tree:
    """Given the true tags, each run of keywords hangs on the one before, or else on the first."""
    homes: dict[int, int] = {}
    parents: list[int | None] = []
    for at, tag in enumerate(sentence.tags):
        if tag in KEYWORD_TAGS:
            if at - 1 not in homes:
                parents.append((len(parents) - 1 if is_chain else 0) if parents else None)
            homes[at] = len(parents) - 1
    return homes, parents


def share_found(sentence: Sentence, tree: Tree) -> float:
    homes, parents = tree

    def is_found(one: int, other: int) -> bool:
        if one not in homes or other not in homes:
            return False
        if homes[one] == homes[other]:
            return KEYWORD_TAGS.issuperset(sentence.tags[min(one, other) : max(one, other)])
        return parents[homes[one]] == homes[other] or parents[homes[other]] == homes[one]

    return fmean(is_found(*link) for link in sentence.keyword_links())


def consistency(name: str) -> dict[str, float]:
    sentences = [
        sentence
        for sentence in read_treebank(name, "dev")
        if len(sentence.forms) in LENGTHS
        and sum(tag in KEYWORD_TAGS for tag in sentence.tags) >= LEAST_KEYWORDS
        and (name == "atis" or sentence.forms[-1].endswith("?"))
        and any(sentence.keyword_links())
    ]
    return {
        "sentences": len(sentences),
        "subnet": fmean(share_found(one, parsed_tree(one)) for one in sentences),
        "chain": fmean(share_found(one, baseline_tree(one, True)) for one in sentences),
        "star": fmean(share_found(one, baseline_tree(one, False)) for one in sentences),
    }


def rooted_tree(nodes: list[Node]) -> Hashable:
    """Stricter than the canonical form: the same nodes, under the same parents."""
    return frozenset(
        (node.terms, None if node.parent is None else nodes[node.parent].terms) for node in nodes
    )


def agreement(
    name: str, form: Callable[[list[Node]], Hashable], knowledge: KnowledgeBase | None
) -> dict[str, float]:
    """The share of groups whose wordings all have one form, and the pairs of groups that share a form."""
    lines = [
        line for line in Path(__file__).with_name(name).read_text().splitlines() if not line.startswith("#")
    ]
    groups = [{form(parse_subnet(text, ANALYSER, knowledge)) for text in line.split("|")} for line in lines]
    return {
        "groups": len(groups),
        "agree": fmean(len(forms) == 1 for forms in groups),
        "confused": sum(bool(one & other) for one, other in combinations(groups, 2)),
    }


def coherence(subnets: list[list[Node]], knowledge: KnowledgeBase) -> dict[str, float]:
    """Equations 40 and 41 of Roy 2013 over the nodes' heads, with distances in hops through semNet."""
    edges, size = knowledge.semnet.neighbours, len(knowledge.concepts)
    graph = csr_array((np.ones(len(edges.values)), edges.values.copy(), edges.starts.copy()), (size, size))
    linked = np.flatnonzero(edges.sizes)
    chance, real, random = np.random.default_rng(0), [], []

    def of(concepts: list[int]) -> float:
        hops = shortest_path(graph, directed=False, unweighted=True, indices=concepts)[:, concepts]
        return float((1 / hops.sum(axis=1)).sum())

    for nodes in subnets:
        heads = {node.concepts[-1] for node in nodes if node.concepts}
        if len(known := [head for head in heads if len(edges[head])]) > 1:
            real.append(of(known))
            random.append(of(chance.choice(linked, len(known), replace=False).tolist()))
    return {"subnets": len(real), "mean": fmean(real), "random concepts": fmean(random)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--index", type=Path)
    parser.add_argument("--queries", type=Path, default=DATA / "queries" / "questions.txt")
    arguments = parser.parse_args()
    knowledge = Engine.open(arguments.index).snapshot.knowledge if arguments.index else None
    subnets, seconds = [], []
    for query in arguments.queries.read_text(encoding="utf-8-sig").splitlines():
        began = time.perf_counter()
        subnets.append(parse_subnet(query, ANALYSER, knowledge))
        seconds.append(time.perf_counter() - began)
    report = {
        "consistency": {name: consistency(name) for name in TREEBANKS},
        "canonical forms": {name: agreement(name, canonical_form, knowledge) for name in REWORDINGS},
        "rooted trees": {name: agreement(name, rooted_tree, knowledge) for name in REWORDINGS},
        "coherence": coherence(subnets, knowledge) if knowledge else None,
        "median milliseconds": 1000 * median(seconds),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
