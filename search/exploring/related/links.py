"""How links tie other documents to one: directly, by co-citation, and by bibliographic coupling."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.knowledge.erank import CitationGraph

# Chosen on the first half of the reading lists of benchmarks/related.py.
DIRECT, COCITED, COUPLED = 0.4, 1.5, 0.3
USUAL_LINKS = 10  # one link says less of a document that has more than these
CHANCE_LINKS = 1  # this many documents in common are half believed


@dataclass(frozen=True)
class LinkTies:
    """The documents within two links of a given one. All arrays are beside `documents`, which ascend."""

    documents: Array
    cites: Array  # whether it links to the given one
    cited_by: Array
    cocitations: Array  # the documents that link to both
    shared_links: Array  # those that both link to
    strengths: Array

    @staticmethod
    def around(graph: CitationGraph, given: int) -> LinkTies:
        citing, cited = graph.citing[given], graph.cited[given]
        reached = citing, cited, graph.cited.take(citing).values, graph.citing.take(cited).values
        documents = np.unique(np.concatenate(reached))
        cites, cited_by, cocitations, shared = (
            np.bincount(np.searchsorted(documents, one), minlength=len(documents)) for one in reached
        )
        ins, outs = _degrees(graph.citing, documents), _degrees(graph.cited, documents)
        strengths = (
            DIRECT * (cites * _telling(outs) + cited_by * _telling(len(cited)))
            + COCITED * _cosines(cocitations, len(citing) * ins)
            + COUPLED * _cosines(shared, len(cited) * outs)
        )
        return LinkTies(documents, cites > 0, cited_by > 0, cocitations, shared, strengths)

    def at(self, documents: Array) -> LinkTies:
        """For just these, with zeros for those that are out of reach."""
        places = np.where(
            np.isin(documents, self.documents),
            np.searchsorted(self.documents, documents),
            len(self.documents),
        )
        columns = self.cites, self.cited_by, self.cocitations, self.shared_links, self.strengths
        return LinkTies(documents, *(np.append(one, np.zeros(1, one.dtype))[places] for one in columns))


def _degrees(links: Ragged, documents: Array) -> Array:
    return np.asarray(links.starts[documents + 1] - links.starts[documents])


def _telling(links: Array | int) -> Array:
    """What one link says of a document that has so many."""
    return np.asarray(np.sqrt(USUAL_LINKS / np.maximum(links, USUAL_LINKS)))


def _cosines(common: Array, products: Array) -> Array:
    """Salton's, discounted where it rests on few."""
    return np.asarray(common / np.sqrt(np.maximum(products, 1)) * common / (common + CHANCE_LINKS))
