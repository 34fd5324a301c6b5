"""The simplexes that read as an idea: those that some sentence has as a phrase.

A maximal simplex often runs on past the idea in it, so its faces are looked for too.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK, Analyser
from semplex.indexer.text.languages import CONJUNCTIONS
from semplex.knowledge.phrasings import find_phrasings, unbroken_faces
from semplex.knowledge.sample import SPACE
from semplex.search.exploring.mentions import Mention
from semplex.search.exploring.names import whole_name
from semplex.search.exploring.prose import is_prose
from semplex.search.exploring.quotations import MENTIONS_SAMPLED, is_unfinished, quote
from semplex.search.exploring.reports import Sentence
from semplex.search.exploring.sentences import best_sentence, sentence_holding

SENTENCES_TRIED = 8


class Face(NamedTuple):
    keywords: tuple[int, ...]
    simplexes: Array  # the maximal ones that have it
    mentions: list[Mention]


class Idea(NamedTuple):
    phrase: str
    sentence: Sentence


def find_phrased(
    segment: Segment, positions: Array, keywords: Array, simplexes: Array, snapshot: Snapshot
) -> list[Face]:
    """The faces of the simplexes that live running text has as a phrase, and not as a list.

    Only the ascending `positions` are read. `keywords` is beside them.
    """
    assert snapshot.knowledge
    faces, owners = unbroken_faces(snapshot.knowledge.simplexes.take(simplexes))
    stream, postings = segment.content.stream, segment.postings
    conjunctions = postings.terms.find(
        [STOP_MARK + word for word in CONJUNCTIONS.get(snapshot.analyser.language, "").split()]
    )
    is_break = (stream.gaps[positions] > SPACE) | (np.diff(positions, prepend=-1) > 1)
    is_break |= np.isin(postings.word_terms[stream.codes[positions], 0], conjunctions)
    found = find_phrasings(faces, keywords, is_break)
    begins = positions[found.begins]
    found = found.where(is_prose(segment, begins) & segment.live[segment.content.rows_at(begins)])
    phrased: dict[int, list[Mention]] = {}
    columns = found.simplexes, positions[found.begins], found.ends - found.begins
    for row, position, size in zip(*(column.tolist() for column in columns), strict=True):
        phrased.setdefault(row, []).append(Mention(segment, position, size))
    return [Face(tuple(faces[row].tolist()), simplexes[owners[row]], own) for row, own in phrased.items()]


def gather_faces(
    readings: Iterable[tuple[Segment, Array]], simplexes: Array, snapshot: Snapshot
) -> dict[tuple[int, ...], Face]:
    """By their keywords, those that are phrased at each segment's positions."""
    faces: dict[tuple[int, ...], Face] = {}
    for segment, positions in readings if len(simplexes) else ():
        if segment.matches is not None:  # or else an update has yet to match it
            keywords = segment.matches.keywords[segment.content.stream.codes[positions]]
            for face in find_phrased(segment, positions, keywords, simplexes, snapshot):
                faces.setdefault(face.keywords, face._replace(mentions=[])).mentions.extend(face.mentions)
    return faces


def as_idea(mentions: Sequence[Mention], analyser: Analyser) -> Idea | None:
    """Their usual wording, if that is a whole name or noun phrase and a sentence has it. A title is none."""
    quotations = quote(mentions[:MENTIONS_SAMPLED])
    phrase = whole_name(quotations, analyser)
    if not phrase or is_unfinished(quotations, analyser):
        return None
    sentences = filter(None, (sentence_holding([one]) for one in mentions[:SENTENCES_TRIED]))
    sentence = best_sentence(one for one in sentences if phrase.lower() in one["text"].lower())
    return Idea(phrase, sentence) if sentence else None
