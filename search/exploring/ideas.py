"""The simplexes that read as an idea: those that some sentence has as a phrase."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.indexer.segments.segment import Segment
from semplex.indexer.text.analyser import STOP_MARK, Analyser
from semplex.indexer.text.languages import CONJUNCTIONS
from semplex.knowledge.phrasings import find_phrasings
from semplex.knowledge.sample import SPACE
from semplex.search.exploring.mentions import Mention
from semplex.search.exploring.names import whole_name
from semplex.search.exploring.prose import is_prose
from semplex.search.exploring.quotations import MENTIONS_SAMPLED, is_unfinished, quote
from semplex.search.exploring.reports import Sentence
from semplex.search.exploring.sentences import best_sentence, sentence_holding

SENTENCES_TRIED = 8


class Idea(NamedTuple):
    phrase: str
    sentence: Sentence


def find_phrased(
    segment: Segment, positions: Array, keywords: Array, simplexes: Ragged, language: str
) -> dict[int, list[Mention]]:
    """By row of `simplexes`, where running text has it as a phrase, and not as a list.

    Only the ascending `positions` are read. `keywords` is beside them.
    """
    stream, postings = segment.content.stream, segment.postings
    conjunctions = postings.terms.find([STOP_MARK + word for word in CONJUNCTIONS.get(language, "").split()])
    is_break = (stream.gaps[positions] > SPACE) | (np.diff(positions, prepend=-1) > 1)
    is_break |= np.isin(postings.word_terms[stream.codes[positions], 0], conjunctions)
    found = find_phrasings(simplexes, keywords, is_break)
    found = found.where(is_prose(segment, positions[found.begins]))
    phrased: dict[int, list[Mention]] = {}
    columns = found.simplexes, positions[found.begins], found.ends - found.begins
    for row, position, size in zip(*(column.tolist() for column in columns), strict=True):
        phrased.setdefault(row, []).append(Mention(segment, position, size))
    return phrased


def as_idea(mentions: Sequence[Mention], analyser: Analyser) -> Idea | None:
    """Their usual wording, if that is a whole name or noun phrase and a sentence has it. A title is none."""
    quotations = quote(mentions[:MENTIONS_SAMPLED])
    phrase = whole_name(quotations, analyser)
    if not phrase or is_unfinished(quotations, analyser):
        return None
    sentences = filter(None, (sentence_holding([one]) for one in mentions[:SENTENCES_TRIED]))
    sentence = best_sentence(one for one in sentences if phrase.lower() in one["text"].lower())
    return Idea(phrase, sentence) if sentence else None
