"""Merges a thesaurus into semNet, joining concepts by their keys (Roy 2013, algorithm 2)."""

from dataclasses import replace

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged, starts_of
from semplex.core.strings import ABSENT, Strings
from semplex.knowledge.base import KnowledgeBase, MergedBase
from semplex.knowledge.semnet import (
    BROADER,
    CO_OCCURS,
    HIGHEST_COST,
    NARROWER,
    RELATED,
    SYNONYM,
    SemNet,
    stratify,
)
from semplex.knowledge.taxonomy import are_in_line, resnik_costs
from semplex.knowledge.thesaurus import Thesaurus

EDGE = np.dtype([("one", "i4"), ("other", "i4"), ("cost", "f4"), ("likelihood", "f4"), ("relation", "u1")])


def merge(
    mined: KnowledgeBase, thesaurus: Thesaurus, passages: Array, members: Ragged, acronyms: Coded
) -> MergedBase:
    """Mined concepts keep their numbers and strata. `passages` and `members` are by thesaurus entry."""
    concepts, codes = Strings.of_rows(Ragged.join([mined.concepts.text, thesaurus.names.text]))
    numbers, old = codes[len(mined.concepts) :], mined.semnet
    new = np.flatnonzero(mined.concepts.find_rows(thesaurus.names.text) == ABSENT)
    passages = np.append(old.passages, passages[new]).astype(np.int32)
    stated = _stated_edges(thesaurus, passages[numbers])
    stated["one"], stated["other"] = numbers[stated["one"]], numbers[stated["other"]]
    edges = _with_mined_edges(stated, old)
    sizes = np.bincount(edges["one"], minlength=len(concepts))
    degrees = np.append(old.degrees, sizes[len(old.degrees) :]).astype(np.int32)
    semnet = SemNet(
        neighbours=Ragged(edges["other"].copy(), starts_of(sizes)),
        costs=edges["cost"].copy(),
        likelihoods=edges["likelihood"].copy(),
        passages=passages,
        degrees=degrees,
        strata=np.append(old.strata, stratify(degrees, passages)[len(old.strata) :]),
    )
    return MergedBase(
        concepts=concepts,
        labels=Ragged.join([mined.labels, thesaurus.labels.take(new)]),
        members=Ragged.join([mined.members, members.take(new)]),
        idf=mined.idf,
        simplexes=mined.simplexes,
        holders=mined.holders,
        semnet=semnet,
        senses=mined.senses,
        edge_relations=edges["relation"].copy(),
        mined_count=len(mined.concepts),
        stated=thesaurus.names,
        spellings=thesaurus.labels,
        acronyms=acronyms,
        synsets=thesaurus.synsets,
    )


def with_shown_relations(merged: MergedBase, thesaurus: Thesaurus) -> MergedBase:
    """Adds relations among mined concepts that people see, and that leave its `associations` as they are.

    Where there is an edge already, it keeps its cost, and takes the new relation if it had none.
    """
    numbers, semnet = merged.concepts.find_rows(thesaurus.names.text), merged.semnet
    added = _stated_edges(thesaurus, semnet.passages[numbers])
    added["one"], added["other"] = numbers[added["one"]], numbers[added["other"]]
    keys, firsts = np.unique(_keys(added), return_index=True)
    added, edges = added[firsts], _edges_of(semnet)
    edges["relation"], edge_keys = merged.edge_relations, _keys(edges)
    is_named = np.isin(edge_keys, keys) & (merged.edge_relations == CO_OCCURS)
    edges["relation"][is_named] = added["relation"][np.searchsorted(keys, edge_keys[is_named])]
    added = added[~np.isin(keys, edge_keys)]
    edges = np.concatenate([edges, added])
    edges = edges[order := _order(edges)]
    return replace(
        merged,
        semnet=replace(
            semnet,
            neighbours=Ragged.grouped(edges["one"], edges["other"], len(merged.concepts)),
            costs=edges["cost"].copy(),
            likelihoods=edges["likelihood"].copy(),
        ),
        edge_relations=edges["relation"].copy(),
        is_association=np.append(merged.edge_relations != SYNONYM, np.zeros(len(added), bool))[order],
    )


def _stated_edges(thesaurus: Thesaurus, counts: Array) -> Array:
    """Between entries, in both directions, with the closer relations first."""
    broader, related, groups = thesaurus.broader, thesaurus.related, thesaurus.groups
    related = related[~are_in_line(broader, len(counts), related)]
    meanings = counts.astype(np.float64)  # a mention of a synonym counts for the preferred label
    preferred = groups.values[groups.starts[groups.rows]]
    np.add.at(meanings, preferred, counts[groups.values] * (groups.values != preferred))
    costs = np.minimum(resnik_costs(broader, meanings, np.concatenate([broader, related])), HIGHEST_COST)
    upward, across = np.split(costs, [len(broader)])
    synonyms, certainties = thesaurus.synonyms()
    return np.concatenate(
        [
            _edges(synonyms, 1 - certainties, SYNONYM),
            _edges(broader, upward, BROADER),
            _edges(broader[:, ::-1], upward, NARROWER),
            _edges(related, across, RELATED),
            _edges(related[:, ::-1], across, RELATED),
        ]
    )


def _with_mined_edges(stated: Array, semnet: SemNet) -> Array:
    """One edge for each pair, by concept and cheapest first. A stated one replaces a mined one."""
    mined = _edges_of(semnet)
    keys, firsts = np.unique(_keys(stated), return_index=True)
    stated = stated[firsts]
    is_stated = np.isin(mined["one"], stated["one"])
    is_stated[is_stated] = np.isin(_keys(mined[is_stated]), keys)
    twins, places = mined[is_stated], np.searchsorted(keys, _keys(mined[is_stated]))
    stated["likelihood"][places] = twins["likelihood"]
    is_cheaper = (twins["cost"] < stated["cost"][places]) & (stated["relation"][places] != SYNONYM)
    stated["cost"][places[is_cheaper]] = twins["cost"][is_cheaper]
    edges = np.concatenate([mined[~is_stated], stated])
    return edges.take(_order(edges))


def _order(edges: Array) -> Array:
    return np.argsort(2.0 * edges["one"] + edges["cost"], kind="stable")  # costs are at most 1


def _edges_of(semnet: SemNet) -> Array:
    neighbours = semnet.neighbours
    edges = _edges(np.column_stack([neighbours.rows, neighbours.values]), semnet.costs, CO_OCCURS)
    edges["likelihood"] = semnet.likelihoods
    return edges


def _edges(pairs: Array, costs: Array, relation: int) -> Array:
    edges = np.zeros(len(pairs), EDGE)
    edges["one"], edges["other"], edges["cost"], edges["relation"] = *pairs.T, costs, relation
    return edges


def _keys(edges: Array) -> Array:
    return np.asarray(edges["one"].astype(np.int64) << 32 | edges["other"])
