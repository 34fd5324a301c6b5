"""The maximal simplexes that hold a concept, and those that intersect them (Lin 2012, section 3.5)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import islice

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.segments.segment import Segment
from semplex.knowledge.phrasings import MOST_SKIPPED
from semplex.search.exploring.glossary import Glossary
from semplex.search.exploring.ideas import Face, Idea, as_idea, gather_faces
from semplex.search.exploring.links import name_document
from semplex.search.exploring.mentions import Mention, Mentions, spread
from semplex.search.exploring.reports import ConceptSimplexes, IntersectingSimplex, ShownSimplex

DOCUMENTS_SHOWN = 3  # of each simplex
MOST_READ = 1500  # mentions of the concept in a segment
WORDINGS_COMPARED = 24
FEWEST_PHRASINGS = 2  # one may be an accident of grammar
MOST_OVERLAP = 0.5  # the share of a simplex's other keywords that those listed before it may have


def describe_simplexes(glossary: Glossary, concept: int, central: Array, k: int) -> ConceptSimplexes:
    """At most `k` of each kind that read as an idea, and the count of all that hold the concept.

    Examples are taken first from the `central` documents, in their order.
    """
    knowledge = glossary.knowledge
    own = glossary.keywords_of(concept)
    holding = reduce(np.intersect1d, map(knowledge.holders.__getitem__, own)) if len(own) else own
    shown = list(islice(_ideas(glossary, glossary.mentions(concept), holding, own), k))
    intersecting: list[IntersectingSimplex] = []
    taken = holding
    for place, (face, _) in enumerate(shown):
        rest = np.setdiff1d(face.keywords, own)
        rarest = rest[[np.argmax(knowledge.idf[rest])]]
        others = np.setdiff1d(knowledge.holders[rarest.item()], taken)
        for other, idea in islice(_ideas(glossary, glossary.mentions(rarest.item()), others, rarest), 1):
            shared = [glossary.name(vertex) for vertex in other.keywords if vertex in rest]
            intersecting.append(
                {**_describe(glossary, other, idea, central), "simplex": place, "shared": shared}
            )
            taken = np.append(taken, other.simplexes)
    return {
        "simplex_count": int(np.count_nonzero(glossary.snapshot.holders(holding).sizes)),
        "simplexes": [_describe(glossary, *one, central) for one in shown],
        "intersecting": intersecting,
    }


def _ideas(glossary: Glossary, around: Mentions, simplexes: Array, own: Array) -> Iterator[tuple[Face, Idea]]:
    """The faces that are phrased around some mentions and lead beyond `own`, without near repeats.

    Rare keywords and many phrasings come first.
    """
    idf, required = glossary.knowledge.idf, set(own.tolist())
    faces = [face for face in _phrased(glossary, around, simplexes) if required < set(face.keywords)]
    seen: set[int] = set()
    for face in sorted(faces, key=lambda face: -idf[list(face.keywords)].sum() * np.log(len(face.mentions))):
        others = set(face.keywords) - required
        if len(face.mentions) < FEWEST_PHRASINGS or len(others & seen) > MOST_OVERLAP * len(others):
            continue
        usual = _in_usual_words(face.mentions)
        if len(usual) >= FEWEST_PHRASINGS and (idea := as_idea(usual, glossary.snapshot.analyser)):
            seen |= others
            yield face, idea


def _phrased(glossary: Glossary, around: Mentions, simplexes: Array) -> Iterable[Face]:
    reach = glossary.knowledge.simplexes.take(simplexes).sizes.max(initial=0) * (MOST_SKIPPED + 1)
    readings = ((segment, _within_reach(segment, own, reach)) for segment, own in around.by_segment())
    return gather_faces(readings, simplexes, glossary.snapshot).values()


def _within_reach(segment: Segment, mentions: Array, reach: int) -> Array:
    """The positions around a sample of the mentions, ascending."""
    near = spread(mentions, MOST_READ)[:, None] + np.arange(-reach, reach + 1)
    return np.unique(near.clip(0, len(segment.content.stream.codes) - 1))


def _in_usual_words(mentions: list[Mention]) -> list[Mention]:
    sample = [mentions[at] for at in spread(np.arange(len(mentions)), WORDINGS_COMPARED).tolist()]
    wordings = [tuple(mention.words) for mention in sample]
    [(usual, _)] = Counter(wordings).most_common(1)
    return [mention for mention, wording in zip(sample, wordings, strict=True) if wording == usual]


def _describe(glossary: Glossary, face: Face, idea: Idea, central: Array) -> ShownSimplex:
    snapshot = glossary.snapshot
    documents = np.unique(snapshot.holders(face.simplexes).values).tolist()
    examples = list(dict.fromkeys(central[np.isin(central, documents)].tolist() + documents))
    return {
        "keywords": list(map(glossary.name, face.keywords)),
        "documents": len(documents),
        "phrase": idea.phrase,
        "sentence": idea.sentence,
        "examples": [name_document(snapshot, document) for document in examples[:DOCUMENTS_SHOWN]],
    }
