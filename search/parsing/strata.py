"""Labels each word a unit, class, system or relation (Roy 2013, section 6.2).

A word that semNet holds is judged by its standing there. For any other the model falls back on the
word itself, its tag and its place in its chunk.
"""

from collections.abc import Mapping, Sequence

from semplex.search.parsing.chunks import Chunk
from semplex.search.parsing.crf import Crf, Features
from semplex.search.parsing.words import Word

RELATION = "relation"
OTHER = "other"  # articles, pronouns and auxiliaries
LABELLER = Crf("strata")


def stratum_features(
    words: Sequence[Word], tags: Sequence[str], chunks: Sequence[Chunk], standings: Mapping[int, str]
) -> Features:
    """`standings` has the stratum in semNet of the words that it holds, by place."""
    places = ["outside"] * len(words)
    for chunk in chunks:
        places[chunk.first : chunk.last + 1] = ["modifier"] * (chunk.last - chunk.first) + [chunk.role]
    padded = ["", *tags, ""]
    features = []
    for at, word in enumerate(words):
        own = [places[at], "t=" + tags[at], "<" + padded[at], ">" + padded[at + 2]]
        if at in standings:
            own.append("standing=" + standings[at])
        else:
            own += ["w=" + word.terms[-1], f"length={min(len(word.form), 12)}", "unknown=" + tags[at]]
        features.append(own)
    return features
