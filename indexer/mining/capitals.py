"""Tells an acronym from the ordinary word with its letters, by how the documents write it."""

from collections.abc import Sequence

import numpy as np

from semplex.core.kernel import Array, inlined, kernel
from semplex.core.ragged import Ragged, spans
from semplex.core.strings import ABSENT, Strings, encode
from semplex.indexer.segments.phrases import keys_of_words
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import fold
from semplex.knowledge.senses import SENSE_MARK, Senses, form_of, term_of

# How a passage has an acronym such as AIDS: only as "aid", in "www.aids.org", as "aids", as "aids" where
# nothing has a capital, or as "AIDS". The highest counts.
OTHER_FORM, IN_ADDRESS, ORDINARY, CASELESS, CAPITALS = range(5)
LONGEST_ACRONYM = 10  # characters
CASE_SAMPLE = 128  # mentions that are read
LEAST_CAPITALISED = 0.7  # of the documents

_PLURAL, _BLANK = b"s "
_IS_LETTER = np.array([byte < 128 and chr(byte).isalnum() for byte in range(256)])
_IS_JOINT = np.array([chr(byte) in "./:_@" for byte in range(256)])
_LOWER = np.frombuffer(bytes(range(256)).lower(), np.uint8)


def is_acronym(label: str) -> bool:
    """Whether it is one short word, at least half in capitals: NATO, mRNA or MoD, but not McDonald."""
    capitals, small = sum(map(str.isupper, label)), sum(map(str.islower, label))
    return label.isalnum() and len(label) <= LONGEST_ACRONYM and capitals >= max(2, small)


def acronym_key(term: str, word: str) -> str:
    """The key of an acronym that is not the concept of its term: `cat@CAT`. `word` is folded."""
    return term + SENSE_MARK + word.upper()


def acronym_of(key: str) -> str:
    """`CAT` for `cat@CAT`, and nothing for the key of a word."""
    form = key.partition(SENSE_MARK)[2]
    return form if form.isupper() else ""


def spells(word: str, acronym: str) -> bool:
    """Whether a folded word has the letters of the acronym, or of its plural."""
    return form_of(word) in (letters := fold(acronym), letters + "s")


def spelled(acronym: str, segment: Segment, positions: Array) -> Array:
    """The positions that have its letters, in any case."""
    stream = segment.content.stream
    codes, places = np.unique(stream.codes[positions], return_inverse=True)
    is_spelled = np.array([spells(word, acronym) for word in stream.table.take(codes)], bool)
    return np.asarray(positions[is_spelled[places]])


def in_capitals(acronym: str, segment: Segment, positions: Array) -> Array:
    """The positions whose passage has it as an acronym. One without any capital gets the benefit of doubt."""
    positions = spelled(acronym, segment, positions)
    parts, places = np.unique(segment.content.stream.parts_at(positions), return_inverse=True)
    cases = _cases_in(segment, parts, encode([acronym]), np.zeros(len(parts), np.int32))
    return np.asarray(positions[cases[places] >= CASELESS])


def are_mostly_acronyms(acronyms: Sequence[str], snapshot: Snapshot, samples: Sequence[Ragged]) -> Array:
    """Whether most documents of a sample have each in capitals, or if none does, have no capitals at all.

    `samples` has, for each segment, a row of positions for each acronym.
    """
    written, counts = encode(acronyms), np.zeros((len(acronyms), CAPITALS + 1), int)
    for segment, sample in zip(snapshot.segments, samples, strict=True):
        content, rows = segment.content, sample.rows
        documents, places = np.unique(
            rows.astype(np.int64) << 32 | content.rows_at(sample.values), return_inverse=True
        )
        cases = np.zeros(len(documents), np.uint8)
        np.maximum.at(
            cases, places, _cases_in(segment, content.stream.parts_at(sample.values), written, rows)
        )
        np.add.at(counts, (documents >> 32, cases), 1)
    marked = np.where(counts[:, CAPITALS] > 0, counts[:, CAPITALS], counts[:, CASELESS])
    return np.asarray(marked >= LEAST_CAPITALISED * (counts.sum(axis=1) - counts[:, IN_ADDRESS]))


def sample_keys(keys: Sequence[str], snapshot: Snapshot, senses: Senses) -> list[Ragged]:
    """For each segment, a row of live mentions for each key: about CASE_SAMPLE in all."""
    terms, (table, wanted) = encode(list(map(term_of, keys))), Strings.of_rows(encode(keys))
    samples = []
    for segment in snapshot.segments:
        size = CASE_SAMPLE * segment.word_count / max(snapshot.word_count, 1)
        sample = _sample(segment, segment.postings.terms.find_rows(terms), size)
        codes, places = np.unique(segment.content.stream.codes[sample.values], return_inverse=True)
        has_key = table.find_rows(keys_of_words(segment, codes, senses))[places] == wanted[sample.rows]
        samples.append(sample.where(has_key & segment.live[segment.content.rows_at(sample.values)]))
    return samples


def _sample(segment: Segment, terms: Array, size: float) -> Ragged:
    """About `size` evenly spaced positions of each term."""
    positions = segment.postings.positions
    begins = positions.starts[terms]
    counts = np.where(terms == ABSENT, 0, positions.starts[terms + 1] - begins)
    sizes = np.minimum(counts, max(1, round(size)))
    steps = spans(np.zeros(len(terms), np.int64), sizes)
    rows = steps.rows
    return Ragged(positions.values[begins[rows] + steps.values * counts[rows] // sizes[rows]], steps.starts)


def _cases_in(segment: Segment, parts: Array, acronyms: Ragged, rows: Array) -> Array:
    """How each part of the segment's text has the row of UTF-8 `acronyms` that is named beside it."""
    text = segment.content.text
    return _cases(text.values, text.starts, parts.astype(np.int64), acronyms.values, acronyms.starts, rows)


@kernel
def _cases(
    text: Array, starts: Array, parts: Array, letters: Array, letter_starts: Array, rows: Array
) -> Array:
    cases = np.full(len(parts), OTHER_FORM, np.uint8)
    for place in range(len(parts)):
        passage, has_case = text[starts[parts[place]] : starts[parts[place] + 1]], False
        acronym = letters[letter_starts[rows[place]] : letter_starts[rows[place] + 1]]
        for at in range(len(passage) - len(acronym) + 1):
            has_case |= passage[at] != _LOWER[passage[at]]
            if _LOWER[passage[at]] == _LOWER[acronym[0]] and (at == 0 or not _IS_LETTER[passage[at - 1]]):
                cases[place] = max(cases[place], _case_at(passage, at, acronym))
                if cases[place] == CAPITALS:
                    break
        if cases[place] == ORDINARY and not has_case:
            cases[place] = CASELESS
    return cases


@inlined
def _case_at(passage: Array, at: int, acronym: Array) -> int:
    is_exact, has_inner_capital = True, False
    for place in range(len(acronym)):
        byte = passage[at + place]
        if _LOWER[byte] != _LOWER[acronym[place]]:
            return OTHER_FORM
        is_exact &= byte == acronym[place]
        has_inner_capital |= place > 0 and byte != _LOWER[byte]
    end = at + len(acronym)
    end += end < len(passage) and passage[end] == _PLURAL
    if end < len(passage) and _IS_LETTER[passage[end]]:
        return OTHER_FORM
    if is_exact or has_inner_capital:
        return CAPITALS
    is_joined = end + 1 < len(passage) and _IS_JOINT[passage[end]] and passage[end + 1] > _BLANK
    return IN_ADDRESS if is_joined or (at > 0 and _IS_JOINT[passage[at - 1]]) else ORDINARY
