"""Merges a thesaurus into semNet, joining concepts by their keys (Roy 2013, algorithm 2)."""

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
    mined: KnowledgeBase,
    thesaurus: Thesaurus,
    passages: Array,
    members: Ragged,
    acronyms: Coded,
    stated_count: int,
) -> MergedBase:
    """Mined concepts keep their numbers and strata. `passages` and `members` are by thesaurus entry.

    Queries are searched for the first `stated_count` entries. The others are WordNet's, in one sense each.
    """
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
        stated=Strings.of_rows(thesaurus.names.text.take(np.arange(stated_count)))[0],
        spellings=thesaurus.labels.take(np.arange(stated_count)),
        acronyms=acronyms,
        synsets=thesaurus.synsets,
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
    neighbours = semnet.neighbours
    mined = _edges(np.column_stack([neighbours.rows, neighbours.values]), semnet.costs, CO_OCCURS)
    mined["likelihood"] = semnet.likelihoods
    keys, firsts = np.unique(_keys(stated), return_index=True)
    stated = stated[firsts]
    is_stated = np.isin(mined["one"], stated["one"])
    is_stated[is_stated] = np.isin(_keys(mined[is_stated]), keys)
    twins, places = mined[is_stated], np.searchsorted(keys, _keys(mined[is_stated]))
    stated["likelihood"][places] = twins["likelihood"]
    is_cheaper = (twins["cost"] < stated["cost"][places]) & (stated["relation"][places] != SYNONYM)
    stated["cost"][places[is_cheaper]] = twins["cost"][is_cheaper]
    edges = np.concatenate([mined[~is_stated], stated])
    return edges.take(np.argsort(2.0 * edges["one"] + edges["cost"], kind="stable"))  # costs are at most 1


def _edges(pairs: Array, costs: Array, relation: int) -> Array:
    edges = np.zeros(len(pairs), EDGE)
    edges["one"], edges["other"], edges["cost"], edges["relation"] = *pairs.T, costs, relation
    return edges


def _keys(edges: Array) -> Array:
    return np.asarray(edges["one"].astype(np.int64) << 32 | edges["other"])
