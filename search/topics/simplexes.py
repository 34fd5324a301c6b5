"""The simplexes of a topic that read as an idea."""

from collections.abc import Iterator

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.topics.openings import by_segment, openings
from semplex.search.exploring.ideas import Face, as_idea, find_phrased
from semplex.search.exploring.mentions import spread

DOCUMENTS_READ, WORDS_READ = 120, 400
FACES_TRIED = 12


def phrased_simplexes(snapshot: Snapshot, documents: Array, simplexes: Array) -> Iterator[str]:
    """As the ascending documents write them. The commonest come first, and none repeats most of another."""
    faces: dict[tuple[int, ...], Face] = {}
    for segment, rows, _ in by_segment(snapshot, spread(documents, DOCUMENTS_READ)):
        if segment.matches and len(simplexes):
            positions = openings(segment, rows, WORDS_READ).values
            keywords = segment.matches.keywords[segment.content.stream.codes[positions]]
            for face in find_phrased(segment, positions, keywords, simplexes, snapshot):
                faces.setdefault(face.keywords, face._replace(mentions=[])).mentions.extend(face.mentions)
    used: set[int] = set()
    for face in sorted(faces.values(), key=lambda face: -_writers(face) * len(face.keywords))[:FACES_TRIED]:
        is_new = 2 * len(used.intersection(face.keywords)) <= len(face.keywords)
        if is_new and _writers(face) > 1 and (idea := as_idea(face.mentions, snapshot.analyser)):
            used.update(face.keywords)
            yield idea.phrase


def _writers(face: Face) -> int:
    return len(
        {
            (one.segment, np.searchsorted(one.segment.content.bounds, one.position, "right"))
            for one in face.mentions
        }
    )
