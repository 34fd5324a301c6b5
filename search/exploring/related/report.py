"""The documents that are related to a set, each with which of the given ones it is tied to, and why."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.core.wording import counted
from semplex.search.exploring.documents import cocitation_words, find_document
from semplex.search.exploring.links import name_document
from semplex.search.exploring.related.affinity import Affinities
from semplex.search.exploring.related.concepts import CONCEPTS_PER_REASON
from semplex.search.exploring.reports import DocumentName, RelatedReport, RelatedToSet, Tie
from semplex.search.searcher import Searcher

MOST_GIVEN = 200
TELLING_SHARE = 0.4  # of a document's strongest tie. A weaker one is named only if it is a link
SIMILAR = 0.2  # the nearness that is worth a mention: two standard deviations above chance


def describe_related(searcher: Searcher, ids: Sequence[str], k: int) -> RelatedReport:
    """The best `k`, without the given ones. An id that is repeated counts once."""
    snapshot, distinct = searcher.snapshot, dict.fromkeys(map(str, ids))
    if not distinct:
        raise SemplexError("No document was given. Give the id of at least one.")
    if len(distinct) > MOST_GIVEN:
        raise SemplexError(f"{len(distinct):,} documents were given. Give at most {MOST_GIVEN}.")
    names = {one: name_document(snapshot, one) for one in (find_document(snapshot, id) for id in distinct)}
    given = sorted(names)  # so that their order changes no sum
    affinities = Affinities.measure(searcher, np.array(given))
    scores = affinities.scores()
    best = np.argsort(-scores, kind="stable")[: min(k, int(np.count_nonzero(scores)))]
    ties: dict[int, list[Tie]] = {place: [] for place in best.tolist()}
    for row, one in enumerate(given):
        for place, tie in _ties(searcher, affinities, row, names[one], np.sort(best)):
            ties[place].append(tie)
    related: list[RelatedToSet] = []
    for place, own in ties.items():
        own.sort(key=lambda tie: -tie["score"])
        name, reason = name_document(snapshot, affinities.candidates.item(place)), _summary(own, len(given))
        related.append({**name, "score": scores.item(place), "to": own, "reason": reason})
    return {"documents": list(names.values()), "related": related}


def _ties(
    searcher: Searcher, affinities: Affinities, row: int, name: DocumentName, places: Array
) -> Iterator[tuple[int, Tie]]:
    """Those of one given document that are worth naming, each with its place among the candidates."""
    links, strengths = affinities.links[row], affinities.strengths[:, places]
    is_telling = strengths[row] >= TELLING_SHARE * strengths.max(axis=0)
    places = places[is_telling | links.cites[places] | links.cited_by[places]]
    documents, subjects = affinities.candidates[places], affinities.subjects
    shared = subjects[row].shared(searcher, documents) if subjects else [[] for _ in places]
    for place, concepts in zip(places.tolist(), shared, strict=True):
        tie: Tie = {
            **name,
            "score": affinities.strengths.item(row, place),
            "cites": links.cites.item(place),
            "cited_by": links.cited_by.item(place),
            "cocitations": links.cocitations.item(place),
            "shared_links": links.shared_links.item(place),
            "concepts": concepts,
            "similar": affinities.nearness.item(row, place) >= SIMILAR,
            "reason": "",
        }
        yield place, {**tie, "reason": _reason(tie)}


def _reason(tie: Tie) -> str:
    reasons = {
        "links to it": tie["cites"],
        "linked from it": tie["cited_by"],
        cocitation_words(tie["cocitations"]): tie["cocitations"],
        f"both link to {counted(tie['shared_links'], 'document')}": tie["shared_links"],
        _sharing(tie["concepts"]): tie["concepts"],
        "close in meaning": tie["similar"],
    }
    return "; ".join(words for words, holds in reasons.items() if holds) or "somewhat close in meaning"


def _summary(ties: list[Tie], given: int) -> str:
    if given == 1:
        return ties[0]["reason"]
    spellings = {concept.lower(): concept for tie in reversed(ties) for concept in tie["concepts"]}
    uses = Counter(concept.lower() for tie in ties for concept in tie["concepts"])
    counts = {
        "links to": sum(tie["cites"] for tie in ties),
        "linked from": sum(tie["cited_by"] for tie in ties),
        "cited together with": sum(tie["cocitations"] > 0 for tie in ties),
        "close in meaning to": sum(tie["similar"] for tie in ties),
    }
    every = "both" if given == 2 else f"all {given}"
    reasons = [f"related to {every if len(ties) == given else f'{len(ties)} of the {given}'}"]
    reasons += [f"{words} {count}" for words, count in counts.items() if count]
    if uses:
        reasons.append(_sharing([spellings[one] for one, _ in uses.most_common(CONCEPTS_PER_REASON)]))
    return "; ".join(reasons)


def _sharing(concepts: list[str]) -> str:
    return "shares " + ", ".join(f"“{concept}”" for concept in concepts)
