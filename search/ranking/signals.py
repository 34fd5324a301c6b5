"""The ranking signals. Each gives the candidates values from 0 to about 1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.search.parsing.concepts import typed_keys
from semplex.search.parsing.weighting import neighbours, ties
from semplex.search.ranked import scaled
from semplex.search.ranking.evidence import Evidence
from semplex.search.ranking.faces import edge_weights
from semplex.search.retrieval.leaders import LEADERS
from semplex.search.retrieval.profiles import resemblance

NEARNESS_SHARE = 0.3  # beside holding the words at all
STAND_IN_SHARE = 0.85  # of an expansion's worth is for standing in for a missing word; the rest it always has
PASSAGE_SCORE_SHARE = 0.25
SAMENESS = 0.18  # the mean similarity among the leaders at which feedback counts half
HUB_DISCOUNT = 0.6  # a passage that is close to every candidate says little by being close to the query
COSINE_RANGE = 1 / 3  # about what separates the best candidate from the worst
FARTHEST = 0.01  # the vector signal of the last candidate, which may owe its place to nothing else
ODDS_RANGE = 2.5  # of the reader's log-odds, that count as much as another signal can
CONVEXITY = 0.2  # a lead in meaning counts more near the top
MOST_TELLING = 16  # words
CHANCE = 0.17
SHORT_PHRASE_SHARE = 0.15
MOST_MUTUAL = 0.05
VOTE_POWER, IN_ALL_SHARE = 4, 0.2
LINK_TRUST_POWER = 0.5
SEEDED_SMALL_CHANGE, PRIOR_SHARE = 1e-3, 0.2


type Measure = Callable[[Evidence], Array]


@dataclass(frozen=True)
class Signal:
    name: str
    needs: str  # one of `Evidence.has`; without it the signal has no say
    measure: Measure
    label: str
    reason: str  # what a high share means, for "Why this result"


SIGNALS: dict[str, Signal] = {}


def signal(needs: str, label: str, reason: str) -> Callable[[Measure], Signal]:
    """Lists a function as the signal of its name."""
    return lambda measure: SIGNALS.setdefault(
        measure.__name__, Signal(measure.__name__, needs, measure, label, reason)
    )


@signal("words", "Your words", "It uses your words often, above all the rare ones.")
def bm25(evidence: Evidence) -> Array:
    return scaled(evidence.impacts @ evidence.query.terms.weights)


@signal("words", "Whole question", "It has the parts of the question, close together.")
def subnet(evidence: Evidence) -> Array:
    """How much of the subnet a document holds, and how near its neighbouring words stand."""
    nearness = evidence.occurrences.nearness(ties(evidence.query.terms, evidence.query.subnet))
    return np.asarray(
        (evidence.impacts > 0) @ evidence.shares + NEARNESS_SHARE * _per_weight(evidence, nearness)
    )


@signal("words", "Best passage", "One passage holds much of the question.")
def passage(evidence: Evidence) -> Array:
    """How much of the query one passage holds, by idf alone, and that passage's BM25 score."""
    passages = evidence.occurrences.passages(evidence.searcher.bm25.idf(evidence.query.terms.frequencies))
    held = np.zeros(len(evidence.candidates))
    np.maximum.at(held, passages.documents, passages.overlaps)
    return np.asarray(held + PASSAGE_SCORE_SHARE * scaled(evidence.passage_scores))


@signal(
    "passages", "Passage as a whole", "One passage has your words close together, however long the rest is."
)
def excerpt(evidence: Evidence) -> Array:
    """Long documents compete by their best passages, less what so many passages would give by chance.

    The more words of the query there are, the less their meeting can be chance.
    """
    passages = evidence.passages
    words = min(int((evidence.impacts > 0).sum(axis=1).max()), MOST_TELLING)
    odds = passages.best(passages.by_words) * words / MOST_TELLING - CHANCE * np.log(np.diff(passages.starts))
    return passages.lengthiness * _above_least(odds)


@signal("words", "Your phrase", "It has your words side by side, as few others do.")
def phrase(evidence: Evidence) -> Array:
    """Neighbours within a node, each pair by its rarity. A long document has any two words somewhere."""
    count, terms = len(evidence.candidates), evidence.query.terms
    documents, pairs = evidence.occurrences.side_by_side(neighbours(terms, evidence.query.subnet) == 1)
    rarities = np.log((count + 1) / (np.bincount(pairs)[pairs] + 0.5))
    weight = SHORT_PHRASE_SHARE + evidence.passages.lengthiness
    return np.asarray(weight * np.bincount(documents, rarities, count) / (len(terms.names) or 1))


@signal("words", "Title", "Your words are in its title.")
def title(evidence: Evidence) -> Array:
    return np.asarray(evidence.in_titles @ evidence.shares)


@signal("knowledge", "Words together", "Words that belong together in this collection meet in it.")
def simplex(evidence: Evidence) -> Array:
    """Faces of maximal simplexes that the query and a passage share, the closer together the better."""
    knowledge, query = evidence.searcher.knowledge, evidence.query
    assert knowledge
    key_of = typed_keys(query.reading.text, evidence.searcher.analyser, knowledge)
    edges = edge_weights(knowledge, query.terms, list(map(key_of, query.terms.names)))
    return _per_weight(evidence, evidence.occurrences.nearness(edges))


@signal("expansions", "Related concepts", "It has concepts that stand in for your words.")
def expansion(evidence: Evidence) -> Array:
    """Concepts from semNet count most for the typed words which a document lacks."""
    expansions, scorer = evidence.expanded.expansions, evidence.searcher.bm25
    added = scorer.look_up({term: 1 for one in expansions for term in one.terms})
    starts = np.cumsum([0] + [len(one.terms) for one in expansions[:-1]])
    held = np.minimum.reduceat(scorer.impacts(added, evidence.candidates), starts, axis=1) > 0
    strengths = [[one.stands_for.get(name, 0) for name in evidence.query.terms.names] for one in expansions]
    stood_in = 1 - np.exp(held @ np.log1p(-np.array(strengths)))
    return np.asarray(stood_in * (1 - STAND_IN_SHARE * (evidence.impacts > 0)) @ evidence.shares)


@signal("synonyms", "Synonyms", "It has another name for what you typed.")
def synonym(evidence: Evidence) -> Array:
    """Synonyms from vocabularies and acronyms, where the typed words are missing."""
    scores = evidence.expanded.retrieved.synonyms.scores(evidence.candidates)
    return np.asarray(scores / max(evidence.query.terms.weights.sum(), scores.max()))


@signal("knowledge", "Like the top hits", "It shares concepts with the best matches.")
def feedback(evidence: Evidence) -> Array:
    """Resembling, by concepts, the same candidates as the leaders do: a latent space of this query alone."""
    return _variety(evidence) * scaled(_above_least(resemblance(evidence.concept_cosines, evidence.trust)))


@signal("links", "Endorsed links", "Links that other documents back up lead to it.")
def erank(evidence: Evidence) -> Array:
    """The cash that reaches a document from the leaders, and from the whole collection."""
    graph, leaders = evidence.searcher.snapshot.links, evidence.expanded.retrieved.leaders
    assert graph
    history = graph.flow(leaders.documents, leaders.scores, SEEDED_SMALL_CHANGE)
    seeded, prior = history[evidence.candidates] - evidence.trust, 1 - 1 / graph.erank[evidence.candidates]
    return np.asarray((1 - PRIOR_SHARE) * np.sqrt(np.maximum(seeded, 0)) + PRIOR_SHARE * prior)


@signal("links", "Linked hits", "It links to other good matches, or they to it.")
def links(evidence: Evidence) -> Array:
    linked, scores = evidence.linked, np.zeros(len(evidence.searcher.snapshot.live))
    scores[evidence.candidates] = evidence.first_scores**2
    return np.asarray(np.bincount(linked.rows, scores[linked.values], len(linked)) / (linked.sizes + 1))


@signal("links", "Shared links", "It is linked with the same documents as the best matches.")
def cocitation(evidence: Evidence) -> Array:
    linked = evidence.linked
    norms = np.sqrt(linked.sizes + 1)
    own = (scaled(evidence.trust) ** LINK_TRUST_POWER / norms)[linked.rows]
    others = np.maximum(np.bincount(linked.values, own)[linked.values] - own, 0)
    return np.asarray(np.sqrt(np.bincount(linked.rows, others, len(linked)) / norms / LEADERS))


@signal("links", "Often cited", "Several good matches cite it, or many other documents.")
def citations(evidence: Evidence) -> Array:
    """For a topic, where the user wants what to read. A question wants its answer, however obscure.

    Pages that link to each other are no citations: their hubs are about everything.
    """
    graph, candidates = evidence.searcher.snapshot.links, evidence.candidates
    assert graph
    linked = evidence.linked
    mutual = len(linked.values) - len(
        np.unique(linked.rows.astype(np.int64) * len(graph.erank) + linked.values)
    )
    if evidence.is_question or mutual > MOST_MUTUAL * len(linked.values):
        return np.zeros(len(candidates))
    cited = graph.cited.take(candidates)
    votes = np.bincount(cited.values, (evidence.first_scores**VOTE_POWER)[cited.rows], len(graph.erank))
    in_all = graph.citing.starts[candidates + 1] - graph.citing.starts[candidates]
    return np.asarray(np.log(np.maximum(votes[candidates], 1)) + IN_ALL_SHARE * np.log1p(in_all))


@signal("vectors", "Meaning", "A passage is close in meaning, whatever its words.")
def vector(evidence: Evidence) -> Array:
    lead = _above_least(evidence.to_query - HUB_DISCOUNT * evidence.to_all) / COSINE_RANGE
    return FARTHEST + lead + CONVEXITY * lead**2


@signal("vectors", "Meaning of the top hits", "It is close in meaning to the best matches.")
def likeness(evidence: Evidence) -> Array:
    """How much closer it is to the leaders than to the other candidates. One passage is no long document."""
    share = _variety(evidence) * (1 - evidence.passages.lengthiness)
    return share * _above_least(evidence.to_leaders - evidence.to_all) / COSINE_RANGE


@signal("answers", "Answer", "A model that read the passage thinks that it answers the question.")
def answer(evidence: Evidence) -> Array:
    assert evidence.answers
    values = np.zeros(len(evidence.candidates))
    np.maximum.at(
        values, np.searchsorted(evidence.candidates, evidence.answers.documents), evidence.answers.leads
    )
    return values / ODDS_RANGE


def _variety(evidence: Evidence) -> float:
    """Near 1 if the leaders differ. Where they all say the same, resembling them tells little."""
    leaders = np.flatnonzero(evidence.trust)
    if len(leaders) < 2 or "knowledge" not in evidence.has:
        return 1.0
    among = evidence.concept_cosines[np.ix_(leaders, leaders)]
    mean = (among.sum() - among.trace()) / (len(leaders) * (len(leaders) - 1))
    return float(1 / (1 + (mean / SAMENESS) ** 2))


def _per_weight(evidence: Evidence, values: Array) -> Array:
    return np.asarray(values / (evidence.query.terms.weights.sum() or 1))


def _above_least(values: Array) -> Array:
    return np.asarray(values - values.min())
