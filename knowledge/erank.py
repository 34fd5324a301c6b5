"""Endorsed citations and ERank (Mutalikdesai 2013, sections 4.2 and 4.3)."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array, kernel, lower_bound
from semplex.core.ragged import Ragged

DAMPING = 0.85  # the share of cash that moves on; without it, history grows for ever in a closed cycle
SMALL_CHANGE = 1e-6  # cash below this stays where it is
NAVIGATION_SHARE = 0.5  # a page that more of the pages than this link to is navigation...
NAVIGATION_PAGES = 20  # ...in a collection of at least this many
SPANNING_SHARE = 0.1  # a collection spans hosts when this share of its links cross from one to another
_UNRECORDED = Ragged.of([])


@dataclass(frozen=True)
class CitationGraph:
    """The links among documents, and how strongly other documents endorse each."""

    cited: Ragged  # by document, ascending
    citing: Ragged  # by document, ascending
    endorsements: Array  # beside cited.values: equation 4.2, or 0 for a link that is not endorsed
    erank: Array  # by document
    navigation: Ragged = _UNRECORDED  # by document: the links that `cited` leaves out. Format 1 has no rows

    @staticmethod
    def build(
        sources: Array, targets: Array, hosts: Array, min_cocitations: int, deleted: int = 0
    ) -> CitationGraph:
        """`hosts` numbers each document's web site, with -1 for none; `deleted` of them are no more.

        Self-links and repeats are dropped, and navigation is set apart.
        """
        count = len(hosts)
        pairs = np.sort((sources.astype(np.int64) * count + targets)[sources != targets])
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]  # np.unique would hash, which is far slower here
        cited = Ragged.grouped(pairs // max(count, 1), (pairs % max(count, 1)).astype(np.int32), count)
        most = NAVIGATION_SHARE * (count - deleted) if count - deleted >= NAVIGATION_PAGES else count
        is_navigation = np.bincount(cited.values)[cited.values] > most
        cited, navigation = cited.where(~is_navigation), cited.where(is_navigation)
        citing = cited.transposed(count)
        witnesses = citing.where(_is_independent(hosts[citing.rows], hosts[citing.values]))
        cocitations = _cocitations(cited.values, cited.starts, witnesses.values, witnesses.starts)
        totals = np.bincount(cited.rows, cocitations, count)[cited.rows]
        endorsements = np.where(cocitations >= min_cocitations, cocitations / np.maximum(totals, 1), 0)
        everyone = np.arange(count, dtype=np.int32)
        history = _flow(cited.values, cited.starts, endorsements, everyone, np.ones(count), SMALL_CHANGE)
        return CitationGraph(cited, citing, endorsements, history, navigation)

    def flow(self, seeds: Array, cash: Array, small_change: float) -> Array:
        """The cash that passes through each document when it starts on `seeds`, their own included.

        The global ERank starts one unit on every document. That is the thesis's 1/m times the size m of
        the component, which puts components on one scale.
        """
        return _flow(self.cited.values, self.cited.starts, self.endorsements, seeds, cash, small_change)

    def pagerank(self) -> Array:
        """PageRank over all links, up to a factor: the same flow, with equal shares for a document's links.

        Spreading a dead end's cash over everybody, as PageRank does, would change only that factor.
        """
        count, shares = len(self.cited), 1 / self.cited.sizes[self.cited.rows]
        everyone = np.arange(count, dtype=np.int32)
        return _flow(self.cited.values, self.cited.starts, shares, everyone, np.ones(count), SMALL_CHANGE)


def _is_independent(target_hosts: Array, source_hosts: Array) -> Array:
    """Which links may endorse others. Within one site all do; across sites, only those from outside."""
    crosses = target_hosts != source_hosts
    spans_hosts = (crosses & (target_hosts >= 0) & (source_hosts >= 0)).sum() >= SPANNING_SHARE * len(crosses)
    return np.asarray(crosses | (target_hosts < 0) | ~spans_hosts)


@kernel
def _cocitations(cited: Array, starts: Array, citing: Array, citing_starts: Array) -> Array:
    """For each link, how many documents cite both of its ends. Costs the shorter list, so hubs are cheap."""
    counts = np.zeros(len(cited), np.int32)
    for source in range(len(starts) - 1):
        for link in range(starts[source], starts[source + 1]):
            few, many = np.int64(source), np.int64(cited[link])
            if citing_starts[few + 1] - citing_starts[few] > citing_starts[many + 1] - citing_starts[many]:
                few, many = many, few
            at, end = citing_starts[many], citing_starts[many + 1]
            for witness in citing[citing_starts[few] : citing_starts[few + 1]]:
                at = lower_bound(citing, at, end, witness)
                counts[link] += at < end and citing[at] == witness
    return counts


@kernel
def _flow(
    cited: Array, starts: Array, endorsements: Array, seeds: Array, seed_cash: Array, small_change: float
) -> Array:
    """Each document's history, once none holds more than small change. Cash leaks at dead ends."""
    count = len(starts) - 1
    history, cash, queue = np.zeros(count), np.zeros(count), np.empty(count, np.int32)
    head, tail = 0, 0  # the ring `queue` holds each document with more than small change, once
    for i in range(len(seeds)):
        history[seeds[i]] = cash[seeds[i]] = seed_cash[i]
        if seed_cash[i] > small_change:
            queue[tail] = seeds[i]
            tail += 1
    while head < tail:
        source = queue[head % count]
        head += 1
        moving, cash[source] = DAMPING * cash[source], 0.0
        for link in range(starts[source], starts[source + 1]):
            target, share = cited[link], moving * endorsements[link]
            if cash[target] <= small_change < cash[target] + share:
                queue[tail % count] = target
                tail += 1
            cash[target] += share
            history[target] += share
    return history
