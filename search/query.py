"""The first step of a search: from what was typed to operators, corrected words and a subnet."""

from collections.abc import Collection

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from semplex.core.kernel import Array
from semplex.indexer.text.analyser import STOP_MARK, tokens
from semplex.search.operators.reading import Reading, read_query
from semplex.search.operators.respelling import respell
from semplex.search.parsing.weighting import weigh_terms
from semplex.search.ranking.weights import Weights
from semplex.search.retrieval.bm25 import Terms
from semplex.search.searcher import Searcher
from semplex.search.subnet import Node, parse_subnet
from semplex.search.variants.lookup import with_variants

BOUND_REQUEST_WEIGHT = 0.01  # where operators bind, a request word may be all that an allowed document has

NO_SEEDS = np.empty(0, np.int32)


class Query(Struct, frozen=True):  # every search makes one, and a dataclass is slow to construct
    """A query as it was understood."""

    typed: str
    corrected: str | None  # what is searched instead, if a typo was mended
    reading: Reading
    terms: Terms  # those of the reading, weighed by the subnet
    subnet: list[Node] = []  # empty where keywords are all there is to go by
    weights: Weights = {}  # of the signals in use. One that is left out brings in no candidates
    without: Collection[str] = ()  # unwanted expansions
    seeds: Array = (
        NO_SEEDS  # candidates in any case: the matches of its unfiltered form that pass the filters
    )

    def plain(self) -> Query:
        """As keyword mode sees it."""
        return Query(self.typed, self.corrected, self.reading, self.reading.terms) if self.subnet else self


def understand(
    searcher: Searcher,
    text: str,
    weights: Weights | None,
    operators: bool,
    correct: bool,
    without: Collection[str],
) -> Query:
    """Without `weights`, as in keyword mode, only the operators are read."""
    if weights is None:
        reading = read_query(text, searcher, operators)
        return Query(text, None, reading, reading.terms)
    reading = _read_with_variants(text, searcher, operators)
    if (
        corrected := respell(text, _sparing_variants(text, reading, searcher), searcher.snapshot)
        if correct
        else None
    ):
        reading = _read_with_variants(corrected, searcher, operators)
    if not searcher.has_full_mode or all(term[0] == STOP_MARK for term in reading.terms.names):
        return Query(text, corrected, reading, reading.terms, without=without)
    weights = {name: weight for name, weight in weights.items() if weight}
    subnet, terms = parse_subnet(reading.text, searcher.analyser, searcher.knowledge), reading.terms
    if "subnet" in weights:
        request_weight = 0 if reading.allowed is searcher.snapshot.live else BOUND_REQUEST_WEIGHT
        terms = weigh_terms(reading.text, terms, subnet, searcher, request_weight)
    return Query(text, corrected, reading, terms, subnet, weights, without)


def without_filters(searcher: Searcher, query: Query, weights: Weights | None) -> Query | None:
    """As it was before a facet was chosen. None if it has no filters, or nothing else."""
    text = query.reading.unfiltered
    if text is None or query.reading.is_listing:
        return None
    return understand(searcher, text, weights, True, False, query.without)


def _read_with_variants(text: str, searcher: Searcher, operators: bool) -> Reading:
    reading = read_query(text, searcher, operators, varied=True)
    return replace(reading, terms=with_variants(reading.terms, reading.text, searcher))


def _sparing_variants(text: str, reading: Reading, searcher: Searcher) -> Reading:
    """A word that documents have only in another form is no typo, so it leaves the loose stretches."""
    if not (variants := reading.terms.variants):
        return reading
    loose = []
    for start, end in reading.loose:
        begin = start
        for word, first, last in tokens(text[start:end]):
            if searcher.analyser.terms(word)[0] in variants:
                loose.append((begin, start + first))
                begin = start + last
        loose.append((begin, end))
    return replace(reading, loose=[(start, end) for start, end in loose if text[start:end].strip()])
