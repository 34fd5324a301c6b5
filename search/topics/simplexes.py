"""The simplexes of a topic that read as an idea."""

from collections.abc import Iterator

from semplex.core.kernel import Array
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK
from semplex.indexer.topics.openings import by_segment, openings
from semplex.knowledge.sample import SPACE
from semplex.search.exploring.ideas import Face, as_idea, gather_faces
from semplex.search.exploring.mentions import spread

DOCUMENTS_READ, WORDS_READ = 120, 400
FACES_TRIED = 12
LEAD = 3  # words before a mention. Mentions with the same are copies


def phrased_simplexes(snapshot: Snapshot, documents: Array, simplexes: Array) -> Iterator[str]:
    """As the ascending documents write them. The commonest come first, and none repeats most of another."""
    sample = by_segment(snapshot, spread(documents, DOCUMENTS_READ))
    readings = ((segment, openings(segment, rows, WORDS_READ).values) for segment, rows, _ in sample)
    faces = gather_faces(readings, simplexes, snapshot)
    writers = {keywords: _writers(face) for keywords, face in faces.items()}
    used: set[int] = set()
    for own in sorted(faces, key=lambda own: -writers[own] * len(own))[:FACES_TRIED]:
        is_new = 2 * len(used.intersection(own)) <= len(own)
        if is_new and writers[own] > 1 and (idea := as_idea(faces[own].mentions, snapshot.analyser)):
            used.update(own)
            yield idea.phrase


def _writers(face: Face) -> int:
    """The documents that have it inside a sentence of their own. Headings and boilerplate do not count."""
    documents, leads = set(), set()
    for segment, position, _ in face.mentions:
        stream = segment.content.stream
        if position >= LEAD and stream.gaps[position] == SPACE and _is_stop(segment, position - 1):
            documents.add((segment, int(segment.content.rows_at(position))))
            leads.add((segment, stream.codes[position - LEAD : position].tobytes()))
    return min(len(documents), len(leads))


def _is_stop(segment: Segment, position: int) -> bool:
    postings = segment.postings
    return postings.terms[postings.word_terms.item(segment.content.stream.codes[position], 0)][0] == STOP_MARK
