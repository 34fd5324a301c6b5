"""What a query asks a document to have, beyond what its operators enforce."""

import re
from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.text.analyser import is_stressed, tokens
from semplex.search.query import Query
from semplex.search.retrieval.bm25 import Terms
from semplex.search.searcher import Searcher

_JOINT = re.compile(r"[-._]+")


@dataclass(frozen=True)
class Demands:
    """Each demand is one word or prefix. Stop words and those that only voice the request make none."""

    searcher: Searcher
    terms: Terms
    meets: Array  # (terms, demands)
    text: str
    places: list[tuple[int, int, int]]  # of each word in the text: its demand or -1, its start and its end
    prefixes: dict[str, int]  # as typed, with the demand of each

    @staticmethod
    def of(searcher: Searcher, query: Query) -> Demands:
        reading, terms = query.reading, query.reading.terms
        columns = {name: column for column, name in enumerate(terms.names)}
        asked = {term for node in query.subnet for term in node.terms} if query.subnet else columns
        text = reading.text if reading.optional is None else reading.optional
        demands: dict[tuple[str, ...], int] = {}
        prefixes = {
            typed: demands.setdefault(names, len(demands)) for typed, names in reading.prefixes if names
        }
        places = []
        for word, start, end in tokens(text):
            own = searcher.analyser.terms(word)
            term = own[-1] if is_stressed(word) else own[0]
            is_asked = own[0] in asked and term in columns
            places.append((demands.setdefault((term,), len(demands)) if is_asked else -1, start, end))
        meets = np.zeros((len(columns), len(demands)), bool)
        for names, number in demands.items():
            meets[[columns[name] for name in names], number] = True
        return Demands(searcher, terms, meets, text, places, prefixes)

    def met_by(self, documents: Array) -> Array:
        """(documents, demands). The documents must ascend."""
        return np.asarray((self.searcher.bm25.impacts(self.terms, documents) > 0) @ self.meets)

    @property
    def known_share(self) -> float:
        """Of the demands, that some document meets."""
        return float(np.mean(self.terms.frequencies @ self.meets > 0)) if self.meets.shape[1] else 1.0

    def shares(self) -> Array:
        """By demand: its share of the query, by idf. A word that no document has counts as a rare one."""
        rarities = self.searcher.bm25.idf(np.maximum(self.terms.frequencies @ self.meets, 1))
        return np.asarray(np.maximum(rarities, 1e-3) / np.maximum(rarities, 1e-3).sum())

    def all_met(self, allowed: Array) -> Array:
        """Marks the allowed documents that meet them all. Only those that meet the rarest are tried."""
        if not self.meets.shape[1]:
            return allowed.copy()
        rarest = self.terms.take(
            np.flatnonzero(self.meets[:, np.argmin(self.terms.frequencies @ self.meets)])
        )
        marks = self.searcher.bm25.matches(rarest) & allowed
        if self.meets.shape[1] > 1:
            documents = np.flatnonzero(marks).astype(np.int32)
            marks[documents] = self.met_by(documents).all(axis=1)
        return np.asarray(marks)

    def missing(self, met: Array) -> list[str]:
        """The typed words whose demands are not `met`. `HIV-1` is one, as are unspaced neighbours."""
        found: list[str] = []
        first = done = 0
        lacked = False
        for demand, start, end in self.places:
            lacks, gap = demand >= 0 and not met[demand], self.text[done:start]
            if not (done and (_JOINT.fullmatch(gap) or (not gap and lacks and lacked))):
                first, lacked = start, False
            if lacks or lacked:
                found[len(found) - lacked :] = [self.text[first:end]]
            done, lacked = end, lacks or lacked
        return list(dict.fromkeys(found + [typed for typed, own in self.prefixes.items() if not met[own]]))
