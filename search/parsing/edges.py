"""The words on a subnet's edges, and the framing nouns that those words give away."""

from collections.abc import Sequence

from semplex.search.parsing.chunks import ACTION, Chunk
from semplex.search.parsing.strata import RELATION
from semplex.search.parsing.words import Word

POSSESSION = "'s"
FRAME_LINKS = frozenset({"of", "between", "among", "in", "on", "for", "to"})
FRAME_NOUNS = frozenset(
    """
    aspect comparison definition difference effect example impact importance influence kind meaning method
    overview possibility possibilities problem purpose relationship role significance similarities use way
    """.split()  # noqa: SIM905
)


def label_edges(
    words: Sequence[Word],
    chunks: Sequence[Chunk],
    labels: Sequence[str],
    requests: set[int],
    parents: list[int | None],
) -> list[str]:
    """By chunk: the relation words that lead up to it."""
    relations, done = [], chunks[0].first
    for chunk in chunks:
        between = [
            words[at].form
            for at in range(done, chunk.first)
            if at not in requests and (labels[at] == RELATION or not words[at].is_stop)
        ]
        relations.append(" ".join(between))
        done = chunk.last + 1
    for number, chunk in enumerate(chunks[:-1]):
        if words[chunk.last].is_possessive and chunks[number + 1].role != ACTION:
            # In `of Freud's theory`, `of` leads to the theory.
            relations[number + 1] = f"{relations[number]} {relations[number + 1]}".strip()
            relations[number] = POSSESSION
    root = parents.index(None)
    if root:  # it has no edge of its own, and the chunk before hangs on it
        relations[root - 1] = f"{relations[root - 1]} {relations[root]}".strip()
    return relations


def is_frame(words: Sequence[Word], chunks: Sequence[Chunk], number: int) -> bool:
    """Whether the chunk is a lone generic noun that introduces another, as in `the effect of`."""
    chunk = chunks[number]
    if chunk.first != chunk.last or chunk.role == ACTION or number + 1 == len(chunks):
        return False
    form = words[chunk.last].form
    is_generic = form in FRAME_NOUNS or form.removesuffix("s") in FRAME_NOUNS
    return words[chunk.last + 1].form in FRAME_LINKS and is_generic
