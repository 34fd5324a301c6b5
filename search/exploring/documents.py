"""A document among the others: its concepts and simplexes, and the documents related to it."""

import numpy as np

from semplex.core.errors import NotFoundError, SemplexError
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, encode
from semplex.corpora.document import Document
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.base import KnowledgeBase
from semplex.search.exploring.analysis import Analysis
from semplex.search.exploring.ideas import Face, Idea
from semplex.search.exploring.links import NO_KNOWLEDGE, links_around, name_document
from semplex.search.exploring.reports import DocumentReport, RelatedDocument, Simplex, TextReport
from semplex.search.ranked import scaled

LONGEST_TEXT = 2_000_000  # characters
TELLING_SIMPLEXES = 300  # a document's heaviest simplexes, which alone relate it to others
TELLING_KEYWORDS = 25
DWELLING = 3  # in a document of average length, this many mentions of a keyword count half
SIMPLEXES_PER_REASON = 3
CHANCE_COCITATIONS = 2  # this many co-citations are half believed


class UnknownDocumentError(NotFoundError):
    """No live document has the id."""


def find_document(snapshot: Snapshot, id: str) -> int:
    document = snapshot.find_one(id)
    if document == ABSENT:
        raise UnknownDocumentError(f"No document has the id {id!r:.200}. A search shows the ids of its hits.")
    return document


def describe_document(snapshot: Snapshot, id: str, k: int) -> DocumentReport:
    """An indexed document's analysis and links, with at most `k` entries in each list."""
    document = find_document(snapshot, id)
    analysis = Analysis.of_indexed(document, snapshot, _knowledge(snapshot), k)
    name = name_document(snapshot, document)
    description = _describe(name["title"], analysis, snapshot, document, k)
    return {"id": name["id"], **description, **links_around(snapshot, document, k)}


def describe_text(snapshot: Snapshot, text: Document, k: int) -> TextReport:
    """The analysis of a document that need not be in the index, which stays as it is."""
    size = len(text.title) + sum(len(passage.text) for passage in text.passages)
    if size > LONGEST_TEXT:
        raise SemplexError(f"The text has {size:,} characters. Analyse at most {LONGEST_TEXT:,} at a time.")
    if not size:
        raise SemplexError("There is no text to analyse. Give at least a sentence.")
    analysis = Analysis.of_new(text, snapshot, _knowledge(snapshot), k)
    return _describe(text.title, analysis, snapshot, None, k)


def _knowledge(snapshot: Snapshot) -> KnowledgeBase:
    if snapshot.knowledge is None:
        raise SemplexError(NO_KNOWLEDGE)
    return snapshot.knowledge


def _describe(title: str, analysis: Analysis, snapshot: Snapshot, document: int | None, k: int) -> TextReport:
    listed = analysis.ideas(analysis.simplexes, k)
    return {
        "title": title,
        "concepts": analysis.concepts,
        "simplex_count": len(analysis.simplexes),
        "simplexes": [_describe_simplex(analysis, snapshot, *one) for one in listed],
        "related": _related(analysis, snapshot, document, k),
    }


def _describe_simplex(analysis: Analysis, snapshot: Snapshot, face: Face, idea: Idea) -> Simplex:
    return {
        "keywords": analysis.keywords(face),
        "documents": len(np.unique(snapshot.holders(face.simplexes).values)),
        "phrase": idea.phrase,
        "sentence": idea.sentence,
    }


def _related(analysis: Analysis, snapshot: Snapshot, document: int | None, k: int) -> list[RelatedDocument]:
    """Shared simplexes and co-citation each give a score from 0 to 1, and the two are averaged."""
    telling = analysis.simplexes[:TELLING_SIMPLEXES]
    holders = snapshot.holders(telling)
    shared = _simplex_scores(analysis, holders, snapshot) * _topicality(analysis, snapshot)
    cocitations, cocited = np.zeros(len(shared), np.int64), np.zeros(len(shared))
    if document is not None:
        shared[document] = 0
        if graph := snapshot.links:
            cocitations = np.bincount(graph.cited.take(graph.citing[document]).values, minlength=len(shared))
            cocitations[document] = 0
            cocited = _cocitation_scores(cocitations, graph.citing.sizes)
    scores = (scaled(shared) + cocited) / 2
    candidates, simplexes = np.flatnonzero(scores), telling[holders.rows]
    related: list[RelatedDocument] = []
    for other in candidates[np.argsort(-scores[candidates], kind="stable")[:k]].tolist():
        common = simplexes[holders.values == other]
        ideas = analysis.ideas(common, SIMPLEXES_PER_REASON)
        shared_text = [idea.phrase for _, idea in ideas] or _shared_words(analysis, common)
        related.append(
            {
                **name_document(snapshot, other),
                "score": scores.item(other),
                "simplexes": [analysis.keywords(face) for face, _ in ideas],
                "cocitations": cocitations.item(other),
                "reason": _reason(shared_text, cocitations.item(other)),
            }
        )
    return related


def _simplex_scores(analysis: Analysis, holders: Ragged, snapshot: Snapshot) -> Array:
    """By document: the weight of the shared simplexes, more for rare ones, with diminishing returns."""
    rarity = np.log1p(snapshot.document_count / np.maximum(holders.sizes, 1))
    weights = analysis.weights[: len(holders)] ** 2 * rarity
    totals = np.bincount(holders.values, weights[holders.rows], len(snapshot.live))
    return np.asarray(np.sqrt(totals))


def _topicality(analysis: Analysis, snapshot: Snapshot) -> Array:
    """By document: how far it dwells on the leading keywords. A simplex may be held in passing."""
    keywords = np.argsort(-analysis.emphasis, kind="stable")[:TELLING_KEYWORDS]
    names, lengths = encode(analysis.knowledge.keyword_terms(keywords)), snapshot.lengths
    scores, average = np.zeros(len(lengths)), max(lengths.mean(), 1)
    for segment, base in snapshot:
        postings = segment.postings
        for keyword, term in zip(keywords, postings.terms.find_rows(names), strict=True):
            if term != ABSENT:
                begin, end = postings.documents.starts[term : term + 2]
                documents, mentions = postings.documents[term] + base, postings.frequencies[begin:end]
                half = DWELLING * (1 + lengths[documents] / average) / 2
                scores[documents] += analysis.emphasis[keyword] * mentions / (mentions + half)
    return scores


def _cocitation_scores(cocitations: Array, citations: Array) -> Array:
    """By document: Salton's cosine as a share of the best one, discounted where it rests on few."""
    cosines = cocitations / np.sqrt(np.maximum(citations, 1))
    return np.asarray(scaled(cosines) * cocitations / (cocitations + CHANCE_COCITATIONS))


def _shared_words(analysis: Analysis, simplexes: Array) -> list[str]:
    """The heaviest keywords of some simplexes."""
    keywords = np.unique(analysis.knowledge.simplexes.take(simplexes).values)
    heaviest = keywords[np.argsort(-analysis.emphasis[keywords], kind="stable")[:SIMPLEXES_PER_REASON]]
    return [analysis.spellings[keyword] for keyword in heaviest.tolist()]


def _reason(shared: list[str], cocitations: int) -> str:
    reasons = []
    if shared:
        reasons.append("shares " + ", ".join(f"“{text}”" for text in shared))
    if cocitations:
        reasons.append(cocitation_words(cocitations))
    return "; ".join(reasons)


def cocitation_words(count: int) -> str:
    return "1 document links to both" if count == 1 else f"{count:,} documents link to both"
