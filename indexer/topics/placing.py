"""Fits the latent space to a sample, and places any document in it without a refit."""

from dataclasses import astuple

import numpy as np

from semplex.core.kernel import Array
from semplex.core.strings import Strings
from semplex.core.threads import on_all_cores, one_blas_thread
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.topics.openings import OPENING_WORDS, TermCounter, by_segment, choose_terms
from semplex.knowledge.sample import draw
from semplex.knowledge.topics.latent import LatentSpace
from semplex.knowledge.topics.space import Placement, TopicSpace

SAMPLE_WORDS = 5_000_000
LEAST_COST = 200  # words. A short document takes nearly as long, so the sample has at most 25,000
BLOCK_WORDS = 1_000_000  # placed at once


def draw_documents(snapshot: Snapshot) -> Array:
    live = np.flatnonzero(snapshot.live)
    costs = np.concatenate([_costs(segment) for segment in snapshot.segments])
    return np.asarray(live[draw(costs[live], SAMPLE_WORDS)])


def fit_latent(snapshot: Snapshot, documents: Array) -> tuple[Strings, LatentSpace, Array, Array]:
    """Also the points of the documents, and which of them have any of the terms."""
    from scipy.sparse import vstack  # a search must not wait for this import

    terms = choose_terms(snapshot, documents)
    pieces = [TermCounter(segment, terms).count(rows) for segment, rows, _ in by_segment(snapshot, documents)]
    counts = vstack(pieces, "csr")
    latent = LatentSpace.fit(counts)
    return terms, latent, latent.project(counts), np.diff(counts.indptr) > 0


@one_blas_thread()
def place(segment: Segment, space: TopicSpace, rows: Array | None = None) -> Placement:
    """By default all rows. A document's place depends on its own words and the space alone."""
    rows = np.arange(len(segment)) if rows is None else rows
    counter = TermCounter(segment, space.terms)

    def place_block(block: Array) -> Placement:
        counts = counter.count(block)
        return Placement.of(space.latent.project(counts), np.diff(counts.indptr) > 0, space.centroids)

    blocks = np.array_split(rows, 1 + int(_costs(segment)[rows].sum()) // BLOCK_WORDS)
    return Placement(*map(np.concatenate, zip(*map(astuple, on_all_cores(place_block, blocks)), strict=True)))


def _costs(segment: Segment) -> Array:
    return np.asarray(np.diff(segment.content.bounds).clip(LEAST_COST, OPENING_WORDS))
