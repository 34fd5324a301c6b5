"""The maximal simplexes that hold a concept, and those that intersect them (Lin 2012, section 3.5)."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import islice

import numpy as np

from semplex.core.kernel import Array
from semplex.knowledge.phrasings import MOST_SKIPPED
from semplex.search.exploring.glossary import Glossary
from semplex.search.exploring.ideas import Idea, as_idea, find_phrased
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
    for place, (simplex, _) in enumerate(shown):
        face = np.setdiff1d(knowledge.simplexes[simplex], own)
        rarest = face.item(np.argmax(knowledge.idf[face]))
        others = np.setdiff1d(knowledge.holders[rarest], taken)
        for other, idea in islice(_ideas(glossary, glossary.mentions(rarest), others, face), 1):
            shared = [vertex for vertex in knowledge.simplexes[other].tolist() if vertex in face]
            described, names = _describe(glossary, other, idea, central), list(map(glossary.name, shared))
            intersecting.append({**described, "simplex": place, "shared": names})
            taken = np.append(taken, other)
    return {
        "simplex_count": int(np.count_nonzero(glossary.snapshot.holders(holding).sizes)),
        "simplexes": [_describe(glossary, *one, central) for one in shown],
        "intersecting": intersecting,
    }


def _ideas(glossary: Glossary, around: Mentions, simplexes: Array, own: Array) -> Iterator[tuple[int, Idea]]:
    """Those that are phrased around some mentions and lead beyond `own`, without near repeats.

    Rare keywords and many phrasings come first.
    """
    knowledge = glossary.knowledge
    phrased = _phrased(glossary, around, simplexes)
    weights = {
        simplex: knowledge.idf[knowledge.simplexes[simplex]].sum() * np.log1p(len(mentions))
        for simplex, mentions in phrased.items()
    }
    seen: set[int] = set()
    for simplex in sorted(weights, key=lambda simplex: -weights[simplex]):
        others = set(knowledge.simplexes[simplex].tolist()) - set(own.tolist())
        usual = _in_usual_words(phrased[simplex])
        is_new = others and len(others & seen) <= MOST_OVERLAP * len(others)
        if is_new and len(usual) >= FEWEST_PHRASINGS and (idea := as_idea(usual, glossary.snapshot.analyser)):
            seen |= others
            yield simplex, idea


def _phrased(glossary: Glossary, around: Mentions, simplexes: Array) -> dict[int, list[Mention]]:
    vertices, language = glossary.knowledge.simplexes.take(simplexes), glossary.snapshot.analyser.language
    reach = vertices.sizes.max(initial=0) * (MOST_SKIPPED + 1)
    phrased: dict[int, list[Mention]] = {}
    for segment, mentions in around.by_segment():
        if segment.matches is not None and len(simplexes):  # or else an update has yet to match it
            stream = segment.content.stream
            near = spread(mentions, MOST_READ)[:, None] + np.arange(-reach, reach + 1)
            positions = np.unique(near.clip(0, len(stream.codes) - 1))
            keywords = segment.matches.keywords[stream.codes[positions]]
            for row, own in find_phrased(segment, positions, keywords, vertices, language).items():
                live = [one for one in own if segment.live[segment.content.rows_at(one.position)]]
                phrased.setdefault(simplexes.item(row), []).extend(live)
    return {simplex: mentions for simplex, mentions in phrased.items() if mentions}


def _in_usual_words(mentions: list[Mention]) -> list[Mention]:
    sample = [mentions[at] for at in spread(np.arange(len(mentions)), WORDINGS_COMPARED).tolist()]
    wordings = [tuple(mention.words) for mention in sample]
    [(usual, _)] = Counter(wordings).most_common(1)
    return [mention for mention, wording in zip(sample, wordings, strict=True) if wording == usual]


def _describe(glossary: Glossary, simplex: int, idea: Idea, central: Array) -> ShownSimplex:
    snapshot = glossary.snapshot
    documents = snapshot.holders(np.array([simplex])).values.tolist()
    examples = list(dict.fromkeys(central[np.isin(central, documents)].tolist() + documents))
    return {
        "keywords": list(map(glossary.name, glossary.knowledge.simplexes[simplex].tolist())),
        "documents": len(documents),
        "phrase": idea.phrase,
        "sentence": idea.sentence,
        "examples": [name_document(snapshot, document) for document in examples[:DOCUMENTS_SHOWN]],
    }
