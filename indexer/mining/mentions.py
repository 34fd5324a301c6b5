"""Links that nobody marked up: a document's text mentions another's DOI or distinctive title."""

from collections.abc import Iterator

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.indexer.segments.content import TITLE
from semplex.indexer.segments.phrases import find_phrases
from semplex.indexer.segments.postings import stop_terms
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import words
from semplex.knowledge.sample import PUNCTUATION, intern_sequences

# A distinctive title is no other document's, and has this many words, and this many that are not stop words.
TITLE_WORDS, TITLE_KEYWORDS = 4, 3
MOST_TRIES = 2_000  # a name whose rarest word is commoner than this in a segment is not distinctive there


def find_mentions(snapshot: Snapshot) -> Iterator[tuple[Array, Array]]:
    """Pairs of arrays: the documents that mention, and the documents mentioned."""
    names, owners = _names(snapshot)
    for segment, base in snapshot:
        terms = segment.postings.terms.find_rows(names.table.text)[names.codes.values]
        counts = np.append(segment.postings.positions.sizes, 0)[terms]
        wanted = np.unique(names.codes.rows[counts <= MOST_TRIES])
        phrases = Ragged(terms, names.codes.starts).take(wanted)
        found = find_phrases(segment, phrases, np.full(len(phrases.values), PUNCTUATION, np.uint8))
        rows, content = segment.content.rows_at(found.values), segment.content
        is_in_text = found.values >= content.body_starts(rows)
        is_kept = is_in_text & segment.live[rows] & ~_states_its_links(segment)[rows]
        yield rows[is_kept] + base, owners[wanted[found.rows[is_kept]]]


def _names(snapshot: Snapshot) -> tuple[Coded, Array]:
    """Titles and DOIs as rows of terms, and the document that each names."""
    pieces, owners = [], []
    for segment, base in snapshot:
        postings, content = segment.postings, segment.content
        rows = np.flatnonzero((content.title_sizes(np.arange(len(segment))) >= TITLE_WORDS) & segment.live)
        written = content.stream.of_parts(content.parts[rows] + TITLE)
        terms = Ragged(postings.word_terms[written.values, 0], written.starts)
        long_enough = np.flatnonzero(
            terms.where(~stop_terms(postings.terms)[terms.values]).sizes >= TITLE_KEYWORDS
        )
        dois = [(row, str(doi)) for row, doi in segment.content.column("doi") if segment.live[row]]
        spelled = Coded.of(
            [snapshot.analyser.terms(word)[0] for word in words(_bare(doi))] for _, doi in dois
        )
        pieces += [(Coded(postings.terms, terms), long_enough), (spelled, np.arange(len(dois)))]
        owners += [rows[long_enough] + base, np.array([row + base for row, _ in dois], np.int64)]
    names = Coded.join(pieces)
    _, codes = intern_sequences(names.codes.values, names.codes.starts[:-1], names.codes.starts[1:])
    unique = np.flatnonzero((np.bincount(codes)[codes] == 1) & (names.codes.sizes > 2))
    return Coded(names.table, names.codes.take(unique)), np.concatenate(owners)[unique]


def _bare(doi: str) -> str:
    """Without `doi:` or a resolver's address; nothing if it is no DOI."""
    _, directory, rest = doi.partition("10.")
    return directory + rest


def _states_its_links(segment: Segment) -> Array:
    """Marks the records of files that list links, which are taken to list them all."""
    origins = segment.content.origins
    linking, counts = np.unique(origins[segment.content.links.codes.sizes > 0], return_counts=True)
    return np.isin(origins, linking[counts > 1])
