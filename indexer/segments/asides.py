"""Terms that a segment has only in passing: as parts of compounds, and in the addresses of links."""

from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import Strings
from semplex.indexer.segments.content import Content
from semplex.indexer.text.analyser import STOP_MARK, Analyser, head_of, words

SHORTEST = 3  # characters of such a term
SCHEMES = (b"http://", b"https://", b"mailto:")
EVERYWHERE = frozenset({"http", "https", "mailto", "www", "com", "org", "net", "html", "htm", "php", "index"})
_SEPARATORS = str.maketrans(dict.fromkeys("/.-_:?=&+@#,", " "))


@dataclass(frozen=True)
class Asides:
    """They have no positions of their own, and add no length."""

    parts: Strings
    compounds: Coded  # by part: the terms of the compounds that have it
    addressed: Strings
    rows: Ragged  # by term of `addressed`: the documents with such a link, ascending

    @staticmethod
    def of(content: Content, analyser: Analyser) -> Asides:
        compounds = content.stream.compounds.tolist()
        parts, holders = _inverted(Coded.of(map(str.split, compounds)), analyser)
        wholes = Coded.of(analyser.terms(compound.replace(" ", "")) for compound in compounds)
        links = content.links
        chosen = np.concatenate([links.table.starting_with(scheme) for scheme in SCHEMES])
        pieces = Coded.of(unquote(link).translate(_SEPARATORS).split() for link in links.table.take(chosen))
        addressed, linked = _inverted(pieces, analyser)
        linking = links.codes.transposed(len(links.table)).take(chosen[linked.values])
        rows = _distinct(linked.rows[linking.rows], linking.values, len(addressed))
        return Asides(
            parts,
            Coded(wholes.table, Ragged(wholes.codes.values[holders.values], holders.starts)),
            addressed,
            rows,
        )

    @staticmethod
    def none() -> Asides:
        return Asides(Strings.of([]), Coded.of([]), Strings.of([]), Ragged.of([]))


def _inverted(pieces: Coded, analyser: Analyser) -> tuple[Strings, Ragged]:
    """The terms in rows of short texts, and for each term the rows that have it."""
    terms = Coded.of(
        [term for word in map(head_of, words(piece)) if (term := _term(word, analyser))]
        for piece in pieces.table.tolist()
    )
    found = terms.codes.take(pieces.codes.values)
    return terms.table, _distinct(found.values, pieces.codes.rows[found.rows], len(terms.table))


def _term(word: str, analyser: Analyser) -> str:
    term = analyser.terms(word)[0] if len(word) >= SHORTEST and word not in EVERYWHERE else STOP_MARK
    return "" if term[0] == STOP_MARK else term


def _distinct(rows: Array, values: Array, count: int) -> Ragged:
    pairs = np.unique(rows.astype(np.int64) << 32 | values)
    return Ragged.grouped(pairs >> 32, pairs.astype(np.int32), count)
