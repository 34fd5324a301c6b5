"""Tells whether the knowledge base has anything that only deleted text said.

It looks only at what the deleted documents held, so an edit costs little however large the collection is.
"""

from itertools import compress

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array, kernel, lower_bound
from semplex.core.ragged import Ragged, spans
from semplex.core.strings import ABSENT, encode
from semplex.indexer.mining.acronyms import find_acronyms
from semplex.indexer.segments.phrases import concepts_at, find_phrases
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import head_of
from semplex.knowledge.base import KnowledgeBase, MergedBase
from semplex.knowledge.sample import SPACE
from semplex.knowledge.senses import form_of

MOST_WORDS = 500_000  # when more are deleted at once, mining afresh is about as quick as looking


def deleted_words(before: Snapshot, gone: Array) -> int:
    return sum(int(np.diff(one.content.bounds)[gone[base:][: len(one)]].sum()) for one, base in before)


def has_remains(knowledge: KnowledgeBase, before: Snapshot, gone: Array, after: Snapshot) -> bool:
    """`gone` marks the documents of `before` that `after` lacks."""
    for segment, base in before:
        marks = gone[base : base + len(segment)]
        if not marks.any():
            continue
        rows, bounds = np.flatnonzero(marks), segment.content.bounds
        positions = spans(bounds[rows], bounds[rows + 1]).values
        concepts = np.unique(concepts_at(segment, positions, knowledge).numbers)
        if isinstance(knowledge, MergedBase):
            concepts = concepts[concepts < knowledge.mined_count]
        if (
            _has_lost_phrase(knowledge, concepts, after)
            or _has_lost_spelling(knowledge, concepts, segment, positions, after)
            or _has_lost_simplex(segment, marks, before, gone)
            or _has_lost_edge(knowledge, concepts[concepts < len(knowledge.idf)], after)
            or _has_lost_acronym(segment, marks, after)
        ):
            return True
    return False


def _has_lost_phrase(knowledge: KnowledgeBase, concepts: Array, after: Snapshot) -> bool:
    terms, is_held = Coded.of(map(knowledge.terms, concepts.tolist())), np.zeros(len(concepts), bool)
    for segment in sorted(after.segments, key=len):  # an edited document is in a small one, and settles most
        wanted = np.flatnonzero(~is_held)
        codes = terms.codes.take(wanted)
        phrases = Ragged(segment.postings.terms.find_rows(terms.table.text)[codes.values], codes.starts)
        found = find_phrases(segment, phrases, np.full(len(codes.values), SPACE, np.uint8))
        is_held[wanted[found.rows[segment.live[segment.content.rows_at(found.values)]]]] = True
    return not is_held.all()


def _has_lost_spelling(
    knowledge: KnowledgeBase, concepts: Array, segment: Segment, positions: Array, after: Snapshot
) -> bool:
    """Whether a label or a sense has a form of a word that is written nowhere else."""
    labelled = {word for concept in concepts.tolist() for word in knowledge.label(concept).split()}
    stream = segment.content.stream
    words = stream.table.take(np.unique(stream.codes[positions]))
    is_sense = knowledge.senses.forms.table.find(list(map(form_of, words))) != ABSENT
    words = [word for word in words if head_of(word) in labelled] + list(
        map(form_of, compress(words, is_sense))
    )
    for other in sorted(after.segments, key=len):
        words = list(compress(words, ~other.holds(words)))
    return bool(words)


def _has_lost_simplex(segment: Segment, marks: Array, before: Snapshot, gone: Array) -> bool:
    if not segment.matches:
        return False
    matched = segment.matches.documents
    held = np.searchsorted(matched.starts, np.flatnonzero(marks[matched.values]), side="right") - 1
    holders = before.holders(np.unique(held))
    return not holders.where(~gone[holders.values]).sizes.all()


def _has_lost_edge(knowledge: KnowledgeBase, keywords: Array, after: Snapshot) -> bool:
    """Whether two keywords are neighbours by co-occurrence, and no document has both any more."""
    neighbours, names = knowledge.semnet.neighbours, encode(knowledge.keyword_terms(keywords))
    edges = spans(neighbours.starts[keywords], neighbours.starts[keywords + 1])
    is_own = np.isin(neighbours.values[edges.values], keywords) & (
        knowledge.semnet.likelihoods[edges.values] > 0
    )
    pairs = np.column_stack(
        [edges.rows[is_own], np.searchsorted(keywords, neighbours.values[edges.values[is_own]])]
    )
    for segment in sorted(after.segments, key=len):
        terms, documents = segment.postings.terms.find_rows(names), segment.postings.documents
        pairs = pairs[~_meet(documents.values, documents.starts, segment.live, terms[pairs])]
    return len(pairs) > 0


def _has_lost_acronym(segment: Segment, marks: Array, after: Snapshot) -> bool:
    """Only the new segments are searched for the same definition."""
    lost = {(phrase, acronym) for phrase, acronym, _ in find_acronyms([(segment, marks)])}
    if lost and (fresh := [(one, one.live) for one in after.segments if not one.matches]):
        lost -= {(phrase, acronym) for phrase, acronym, _ in find_acronyms(fresh)}
    return bool(lost)


@kernel
def _meet(rows: Array, starts: Array, live: Array, pairs: Array) -> Array:
    """For each pair of terms, whether a live row has both."""
    meet = np.zeros(len(pairs), np.bool_)
    for place in range(len(pairs)):
        one, other = pairs[place]
        if one != ABSENT and other != ABSENT:
            at, end = starts[other], starts[other + 1]
            for row in rows[starts[one] : starts[one + 1]]:
                at = lower_bound(rows, at, end, row)
                meet[place] = at < end and rows[at] == row and live[row]
                if meet[place] or at == end:
                    break
    return meet
