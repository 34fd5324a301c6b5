"""Takes from the topic space the terms and names that only deleted text had."""

from dataclasses import replace

import numpy as np

from semplex.core.coded import Coded
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT, Strings
from semplex.indexer.segments.phrases import find_phrases
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import Analyser, head_of, words
from semplex.knowledge.sample import SPACE
from semplex.knowledge.topics.space import Names, TopicSpace


def without_remains(space: TopicSpace, snapshot: Snapshot) -> TopicSpace:
    """The same object if all is still written. No live document moves, since none had a lost term."""
    is_held, lost = np.zeros(len(space.terms), bool), space.names.concepts.table.tolist()
    for segment in sorted(snapshot.segments, key=len):
        is_held |= segment.document_frequencies[segment.postings.terms.find_rows(space.terms.text)] > 0
        lost = [name for name in lost if not _is_written(name, segment, snapshot.analyser)]
    if not is_held.all():
        kept = np.flatnonzero(is_held)
        space = replace(space, terms=Strings.of(space.terms.take(kept)), latent=space.latent.keeping(kept))
    if lost:
        names = ([one for one in space.names.of(topic) if one not in lost] for topic in range(len(space.ids)))
        space = replace(space, names=Names(Coded.of(names), space.names.label_sizes))
    return space


def _is_written(name: str, segment: Segment, analyser: Analyser) -> bool:
    """In a live document, and in just this form."""
    wanted, stream = words(name), segment.content.stream
    terms = segment.postings.terms.find([analyser.terms(word)[0] for word in wanted])
    if ABSENT in terms or not wanted:
        return False
    positions = find_phrases(
        segment, Ragged.of([terms.tolist()]), np.full(len(terms), SPACE, np.uint8)
    ).values
    positions = positions[segment.live[segment.content.rows_at(positions)]]
    heads = list(map(head_of, wanted))
    return any(list(map(stream.spell, range(at, at + len(heads)))) == heads for at in map(int, positions))
