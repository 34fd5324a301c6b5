"""Tells an acronym from the ordinary word with its letters, by how the documents write it."""

from collections.abc import Sequence

import numpy as np

from semplex.core.kernel import Array, inlined, kernel
from semplex.core.ragged import Ragged, spans
from semplex.core.strings import ABSENT, Strings, encode
from semplex.indexer.segments.phrases import keys_of_words
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.senses import SENSE_MARK, Senses, term_of

# How a passage has an acronym such as AIDS: only as "aid", as "aids", as "aids" where nothing has a capital,
# or as "AIDS".
OTHER_FORM, ORDINARY, CASELESS, CAPITALS = range(4)
LONGEST_ACRONYM = 10  # characters
CASE_SAMPLE = 64  # mentions that are read
LEAST_CAPITALISED = 0.7

_PLURAL = ord("s")
_IS_LETTER = np.array([byte < 128 and chr(byte).isalnum() for byte in range(256)])
_LOWER, _UPPER = (np.frombuffer(case(bytes(range(256))), np.uint8) for case in (bytes.lower, bytes.upper))


def is_acronym(label: str) -> bool:
    """Whether it is one short word, at least half in capitals: NATO, mRNA or MoD, but not McDonald."""
    capitals, small = sum(map(str.isupper, label)), sum(map(str.islower, label))
    return label.isalnum() and len(label) <= LONGEST_ACRONYM and capitals >= max(2, small)


def acronym_key(term: str, word: str) -> str:
    """The key of an acronym that is not the concept of its term: `cat@CAT`. `word` is folded."""
    return term + SENSE_MARK + word.upper()


def is_acronym_key(key: str) -> bool:
    return key.partition(SENSE_MARK)[2].isupper()


def cases_in(segment: Segment, parts: Array, acronyms: Ragged, rows: Array) -> Array:
    """How each part of the segment's text has the row of UTF-8 `acronyms` that is named beside it."""
    text = segment.content.text
    return _cases(text.values, text.starts, parts.astype(np.int64), acronyms.values, acronyms.starts, rows)


def are_mostly_acronyms(cases: Ragged) -> Array:
    """By row of cases. Caseless text counts as the acronym if no mention is in capitals."""
    capitals, caseless = (cases.where(cases.values == case).sizes for case in (CAPITALS, CASELESS))
    return np.asarray(np.where(capitals > 0, capitals, caseless) >= LEAST_CAPITALISED * cases.sizes)


def cases_of_keys(acronyms: Sequence[str], keys: Sequence[str], snapshot: Snapshot, senses: Senses) -> Ragged:
    """For each acronym, its cases at a sample of the live mentions of the key beside it."""
    written, terms = encode(acronyms), encode(list(map(term_of, keys)))
    table, wanted = Strings.of_rows(encode(keys))
    cases, rows = [np.empty(0, np.uint8)], [np.empty(0, np.int32)]
    for segment in snapshot.segments:
        stream, size = segment.content.stream, CASE_SAMPLE * segment.word_count / max(snapshot.word_count, 1)
        sample = _sample(segment, segment.postings.terms.find_rows(terms), size)
        codes, places = np.unique(stream.codes[sample.values], return_inverse=True)
        has_key = table.find_rows(keys_of_words(segment, codes, senses))[places] == wanted[sample.rows]
        sample = sample.where(has_key & segment.live[segment.content.rows_at(sample.values)])
        cases.append(cases_in(segment, stream.parts_at(sample.values), written, sample.rows))
        rows.append(sample.rows)
    return Ragged.grouped(np.concatenate(rows), np.concatenate(cases), len(acronyms))


def _sample(segment: Segment, terms: Array, size: float) -> Ragged:
    """About `size` evenly spaced positions of each term."""
    positions = segment.postings.positions
    begins = positions.starts[terms]
    counts = np.where(terms == ABSENT, 0, positions.starts[terms + 1] - begins)
    sizes = np.minimum(counts, max(1, round(size)))
    steps = spans(np.zeros(len(terms), np.int64), sizes)
    rows = steps.rows
    return Ragged(positions.values[begins[rows] + steps.values * counts[rows] // sizes[rows]], steps.starts)


@kernel
def _cases(
    text: Array, starts: Array, parts: Array, letters: Array, letter_starts: Array, rows: Array
) -> Array:
    cases = np.full(len(parts), OTHER_FORM, np.uint8)
    for place in range(len(parts)):
        first, last = starts[parts[place]], starts[parts[place] + 1]
        begin, end, has_case = letter_starts[rows[place]], letter_starts[rows[place] + 1], False
        for at in range(first, last):
            has_case |= text[at] != _LOWER[text[at]]
            if _LOWER[text[at]] == _LOWER[letters[begin]] and (at == first or not _IS_LETTER[text[at - 1]]):
                cases[place] = max(cases[place], _case_at(text, at, last, letters, begin, end))
                if cases[place] == CAPITALS:
                    break
        if cases[place] == ORDINARY and not has_case:
            cases[place] = CASELESS
    return cases


@inlined
def _case_at(text: Array, at: int, last: int, letters: Array, begin: int, end: int) -> int:
    case = CAPITALS
    for place in range(begin, end):
        if at == last or _LOWER[text[at]] != _LOWER[letters[place]]:
            return OTHER_FORM
        if text[at] != letters[place] and text[at] != _UPPER[letters[place]]:
            case = ORDINARY
        at += 1
    at += at < last and text[at] == _PLURAL
    return OTHER_FORM if at < last and _IS_LETTER[text[at]] else case
