"""Relations between labels that somebody has stated, as opposed to those mined from co-occurrence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import Strings, encode
from semplex.knowledge.synsets import Synsets

LARGEST_CLIQUE = 40  # in a larger group, labels are synonyms of the preferred one only


@dataclass(frozen=True)
class Thesaurus:
    """Labels with the same name are one entry."""

    names: Strings  # an entry's words, or once it is renamed the keys of its concept
    labels: Ragged  # by entry: how it was first written, in UTF-8
    groups: Ragged  # the entries of one meaning, the preferred first
    votes: Array  # by group: how often it was stated
    broader: Array  # rows of an entry and its parent
    related: Array  # rows of two entries
    synsets: Synsets = field(default_factory=Synsets)  # WordNet, whose words have several meanings each

    @staticmethod
    def join(pieces: Sequence[Thesaurus]) -> Thesaurus:
        names, codes = Strings.of_rows(Ragged.join([piece.names.text for piece in pieces]))
        firsts = np.unique(codes, return_index=True)[1]
        numbers = np.split(codes, np.cumsum([len(piece.names) for piece in pieces[:-1]], dtype=int))
        both = list(zip(pieces, numbers, strict=True))
        return Thesaurus(
            names=names,
            labels=Ragged.join([piece.labels for piece in pieces]).take(firsts),
            groups=Ragged.join(
                [Ragged(new[piece.groups.values], piece.groups.starts) for piece, new in both]
            ),
            votes=np.concatenate([piece.votes for piece in pieces]),
            broader=np.concatenate([new[piece.broader] for piece, new in both]),
            related=np.concatenate([new[piece.related] for piece, new in both]),
            synsets=max((piece.synsets for piece in pieces), key=len),
        )

    @property
    def written(self) -> list[str]:
        return [self.labels[entry].tobytes().decode() for entry in range(len(self.labels))]

    def renamed(self, names: Sequence[str]) -> Thesaurus:
        """Entries that get the same name become one, which has no link to itself."""
        table, codes = Strings.of_rows(encode(names))
        groups = Ragged(codes[self.groups.values], self.groups.starts)
        is_first = np.zeros(len(groups.values), bool)
        is_first[np.unique(groups.rows.astype(np.int64) << 32 | groups.values, return_index=True)[1]] = True
        broader, related = (
            pairs[pairs[:, 0] != pairs[:, 1]] for pairs in (codes[self.broader], codes[self.related])
        )
        labels = self.labels.take(np.unique(codes, return_index=True)[1])
        return replace(
            self, names=table, labels=labels, groups=groups.where(is_first), broader=broader, related=related
        )

    def synonyms(self) -> tuple[Array, Array]:
        """Pairs of synonyms, in both directions, and the certainty that each pair means the same.

        That is the share of one's votes that go to groups with the other, times the reverse share: 1,
        unless a label is ambiguous.
        """
        alone: Counter[int] = Counter()
        together: Counter[tuple[int, ...]] = Counter()
        for group in np.flatnonzero(self.groups.sizes > 1).tolist():
            entries, votes = self.groups[group].tolist(), self.votes.item(group)
            cliques = [entries] if len(entries) <= LARGEST_CLIQUE else [[entries[0], x] for x in entries[1:]]
            for entry in entries:
                alone[entry] += votes
            for clique in cliques:
                for pair in permutations(clique, 2):
                    together[pair] += votes
        certainties = [votes**2 / alone[one] / alone[other] for (one, other), votes in together.items()]
        return np.array(list(together), np.int32).reshape(-1, 2), np.array(certainties)
