"""Reads the sentences of Universal Dependencies treebanks."""

import gzip
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from semplex.search.parsing.tags import KEYWORD_TAGS

DATA = Path(os.environ.get("SEMPLEX_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
TREEBANKS = ("atis", "ewt")


@dataclass(frozen=True)
class Sentence:
    forms: list[str]
    tags: list[str]
    heads: list[int]  # places; -1 for the root
    is_glued: list[bool]  # whether the token was written with no space after it

    def spaced(self) -> tuple[str, list[int]]:
        """The tokens joined by spaces, and where each starts."""
        return self._joined([False] * len(self.forms))

    def written(self) -> tuple[str, list[int]]:
        """The sentence as it was written, and where each token starts."""
        return self._joined(self.is_glued)

    def _joined(self, is_glued: list[bool]) -> tuple[str, list[int]]:
        text, starts = "", []
        for form, glued in zip(self.forms, is_glued, strict=True):
            starts.append(len(text))
            text += form if glued else form + " "
        return text.rstrip(), starts

    def keyword_links(self) -> Iterator[tuple[int, int]]:
        """Each keyword that has a keyword among its ancestors, with the nearest."""
        for at, head in enumerate(self.heads):
            if self.tags[at] in KEYWORD_TAGS:
                while head >= 0 and self.tags[head] not in KEYWORD_TAGS:
                    head = self.heads[head]
                if head >= 0:
                    yield at, head


def read_treebank(name: str, split: str) -> Iterator[Sentence]:
    packed = (DATA / "treebanks" / f"en_{name}-ud-{split}.conllu.gz").read_bytes()
    for block in gzip.decompress(packed).decode().strip().split("\n\n"):
        lines = [line.split("\t") for line in block.split("\n") if line[:1].isdigit()]
        contractions = {line[0].partition("-")[0] for line in lines if "-" in line[0]}
        rows = [line for line in lines if line[0].isdigit()]
        yield Sentence(
            [row[1] for row in rows],
            [row[3] for row in rows],
            [int(row[6]) - 1 for row in rows],
            ["SpaceAfter=No" in row[9] or row[0] in contractions for row in rows],
        )
