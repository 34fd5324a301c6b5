"""Builds the knowledge base from the segments' streams, and matches segments against it."""

import math
from itertools import pairwise

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged, gather, spans
from semplex.core.strings import ABSENT, Strings, encode
from semplex.indexer.mining.senses import split_keywords
from semplex.indexer.segments.content import FIRST_PASSAGE, LABELS
from semplex.indexer.segments.phrases import keys_of_words
from semplex.indexer.segments.postings import stop_terms
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import Analyser, head_of
from semplex.knowledge.base import KnowledgeBase, Matches
from semplex.knowledge.collocations import Collocations, concepts_by_passage, find_collocations
from semplex.knowledge.sample import CONNECTOR, OTHER_WORD, Sample, draw, intern_sequences
from semplex.knowledge.semnet import SemNet
from semplex.knowledge.senses import SENSE_MARK, Senses
from semplex.knowledge.simplexes import find_simplexes, match

GRAPH_SAMPLE_WORDS = 12_000_000
SIMPLEX_SAMPLE_WORDS = 4_000_000
LEAST_PASSAGE_COST = 80  # words; a short passage has nearly as many keyword sequences as a long one
MOST_KEYWORDS = 100_000


def mine_knowledge(snapshot: Snapshot) -> KnowledgeBase:
    """Keywords from the whole collection; multi-word concepts, semNet and simplexes from a sample."""
    keywords, idf = _choose_keywords(snapshot)
    sample, spelling = _draw_sample(snapshot, keywords)
    senses, keywords, idf, sample = split_keywords(keywords, idf, sample, spelling)
    collocations = find_collocations(sample, support=max(3, round(math.log2(len(sample.documents) + 1) / 2)))
    usual = _usual_mentions(sample, spelling.codes.values, collocations, len(keywords))
    members = gather(sample.keywords.values, *usual)
    terms = keywords.tolist()
    names = terms + _spell_out(members, [*terms, snapshot.analyser.connector, ""])[len(terms) :]
    heads = [head_of(word) for word in spelling.table.tolist()]
    labels = _spell_out(gather(spelling.codes.values, *usual), heads)
    costs = np.maximum(sample.keywords.sizes, LEAST_PASSAGE_COST)
    simplexes = find_simplexes(sample.take(draw(costs, SIMPLEX_SAMPLE_WORDS)), idf)
    members = members.where(members.values >= 0)
    return KnowledgeBase(
        concepts=Strings.of(names),
        labels=encode(
            [one or name.rpartition(SENSE_MARK)[2] for one, name in zip(labels, names, strict=True)]
        ),
        members=members,
        idf=idf,
        simplexes=simplexes,
        holders=simplexes.transposed(len(keywords)),
        semnet=SemNet.from_passages(concepts_by_passage(sample, collocations, len(keywords)), members),
        senses=senses,
    )


def match_segment(segment: Segment, knowledge: KnowledgeBase, analyser: Analyser) -> Matches:
    """Find the simplexes in every document, with no recounting (Lin 2012, section 3.6)."""
    keywords = _keywords_of_words(segment, knowledge.concepts, knowledge.senses, analyser)
    keywords[keywords >= len(knowledge.idf)] = OTHER_WORD  # a word that only a vocabulary has
    everything = _passages(segment, np.arange(len(segment)))
    found = match(knowledge.simplexes, _read(segment, keywords, *everything), knowledge.idf)
    return Matches(keywords, found.transposed(len(knowledge.simplexes)))


def _choose_keywords(snapshot: Snapshot) -> tuple[Strings, Array]:
    """The commonest terms that are words, and their idf. A term in one place alone relates nothing."""
    tables, documents, mentions = [], [], []
    for segment in snapshot.segments:
        postings, frequencies = segment.postings, segment.document_frequencies[:-1]
        is_word = np.zeros(len(postings.terms), bool)
        is_word[postings.word_terms[:, 0]] = True
        initials = postings.terms.text.values[postings.terms.text.starts[:-1]]
        is_word &= (initials > ord("9")) & (postings.terms.text.sizes > 1) & ~stop_terms(postings.terms)
        chosen = np.flatnonzero(is_word & (frequencies > 0))
        tables.append(postings.terms.text.take(chosen))
        documents.append(frequencies[chosen])
        mentions.append(postings.positions.sizes[chosen])
    table, codes = Strings.of_rows(Ragged.join(tables))
    frequencies = np.bincount(codes, np.concatenate(documents))
    counts = np.bincount(codes, np.concatenate(mentions))
    commonest = np.argsort(-counts, kind="stable")[: min(MOST_KEYWORDS, np.count_nonzero(counts > 1))]
    idf = np.log2(snapshot.document_count / frequencies[commonest]).astype(np.float32)
    return Strings.of_rows(table.text.take(commonest))[0], idf


def _keywords_of_words(segment: Segment, concepts: Strings, senses: Senses, analyser: Analyser) -> Array:
    terms = segment.postings.word_terms[:, 0]
    keywords = concepts.find_rows(keys_of_words(segment, np.arange(len(terms)), senses))
    keywords[keywords == ABSENT] = OTHER_WORD
    keywords[terms == segment.postings.terms.find([analyser.connector])] = CONNECTOR
    return keywords.astype(np.int32)


def _passages(segment: Segment, rows: Array) -> tuple[Array, Array, Array]:
    """Where each passage of the rows begins and ends, and its row. The first includes the title."""
    parts, positions = segment.content.parts, segment.content.stream.starts
    last_parts = spans(np.minimum(parts[rows] + FIRST_PASSAGE, parts[rows + 1] - 1), parts[rows + 1])
    first_parts = last_parts.values.copy()
    first_parts[last_parts.starts[:-1]] = parts[rows]
    return positions[first_parts], positions[last_parts.values + 1], rows[last_parts.rows].astype(np.int32)


def _read(segment: Segment, keywords: Array, begins: Array, ends: Array, rows: Array) -> Sample:
    """Passages as keywords. Labels are blanked out: a list of authors is no text about anything."""
    stream, labels = segment.content.stream, segment.content.parts[:-1] + LABELS
    positions = stream.starts
    values = keywords[stream.codes]
    values[spans(positions[labels], positions[labels + 1]).values] = OTHER_WORD
    return Sample(gather(values, begins, ends), gather(stream.gaps, begins, ends).values, rows)


def _draw_sample(snapshot: Snapshot, keywords: Strings) -> tuple[Sample, Coded]:
    """Random passages of live documents, as keywords and as the words written."""
    samples, spellings = [], []
    for segment, base in snapshot:
        begins, ends, rows = _passages(segment, np.flatnonzero(segment.live))
        chosen = draw(ends - begins, GRAPH_SAMPLE_WORDS * segment.word_count // max(snapshot.word_count, 1))
        begins, ends, stream = begins[chosen], ends[chosen], segment.content.stream
        word_keywords = _keywords_of_words(segment, keywords, Senses(), snapshot.analyser)
        samples.append(_read(segment, word_keywords, begins, ends, rows[chosen] + base))
        written = Coded(stream.table, stream.between(begins, ends))
        spellings.append((written, np.arange(len(chosen))))
    sample = Sample(
        Ragged.join([piece.keywords for piece in samples]),
        np.concatenate([piece.gaps for piece in samples]),
        np.concatenate([piece.documents for piece in samples]),
    )
    return sample, Coded.join(spellings)


def _usual_mentions(
    sample: Sample, words: Array, collocations: Collocations, keyword_count: int
) -> tuple[Array, Array]:
    """For each concept, the range of one mention in its commonest spelling; empty if the sample has none."""
    sizes = np.concatenate([np.ones(keyword_count, np.int64), collocations.sizes])
    singles = np.flatnonzero(sample.keywords.values >= 0)
    _, phrasings = intern_sequences(
        words, collocations.positions, collocations.positions + collocations.sizes[collocations.concepts]
    )
    begins, ends = np.zeros(len(sizes), np.int64), np.zeros(len(sizes), np.int64)
    for positions, concepts, spellings in (
        (singles, sample.keywords.values[singles], words[singles]),
        (collocations.positions, collocations.concepts + keyword_count, phrasings),
    ):
        counts = np.bincount(spellings)
        examples = np.zeros(len(counts), np.int64)
        examples[spellings] = np.arange(len(spellings))
        examples = examples[np.argsort(counts, kind="stable")[np.count_nonzero(counts == 0) :]]
        begins[concepts[examples]] = positions[examples]  # the commonest spelling is written last
        ends[concepts[examples]] = positions[examples] + sizes[concepts[examples]]
    return begins, ends


def _spell_out(rows: Ragged, names: list[str]) -> list[str]:
    items, starts = [names[value] for value in rows.values.tolist()], rows.starts.tolist()
    return [" ".join(items[begin:end]) for begin, end in pairwise(starts)]
