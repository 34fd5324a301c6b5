from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT
from semplex.knowledge.sample import SPACE
from semplex.knowledge.trends.spotting import Examples, Trie, spot
from semplex.knowledge.trends.tally import Tally

KEYS = 3
CONCEPTS = st.lists(st.lists(st.integers(0, KEYS - 1), min_size=1, max_size=3).map(tuple), unique=True)
PART = st.lists(
    st.tuples(st.sampled_from([ABSENT, *range(KEYS)]), st.sampled_from([SPACE, SPACE, SPACE + 1])), max_size=8
)
DOCUMENTS = st.lists(st.tuples(PART, PART), min_size=1, max_size=6)


def mentions(concept, part):
    windows = (part[at : at + len(concept)] for at in range(len(part)))
    return sum(
        tuple(key for key, _ in window) == concept and all(gap == SPACE for _, gap in window[1:])
        for window in windows
    )


@settings(max_examples=60)
@given(CONCEPTS, DOCUMENTS)
def test_spotting_and_tallying_agree_with_reading_each_document(concepts, documents):
    parts = [part for document in documents for part in document]
    keys, gaps = np.array([word for part in parts for word in part], np.int32).reshape(-1, 2).T.copy()
    edges = np.cumsum([0, *map(len, parts)])
    bounds = np.stack([edges[:-1], edges[1:]], axis=1).reshape(-1, 2, 2)
    examples = Examples.none(len(concepts))
    held = spot(Trie.of(Ragged.of(concepts), KEYS), keys, gaps.astype(np.uint8), bounds, 0, examples)

    expected = [
        {
            number: mentions(concept, title) > 0 or mentions(concept, body) > 1
            for number, concept in enumerate(concepts)
            if mentions(concept, title) + mentions(concept, body)
        }
        for title, body in documents
    ]
    stressed = Ragged(held.is_stressed, held.concepts.starts)
    rows = range(len(documents))
    assert [dict(zip(held.concepts[row], stressed[row], strict=True)) for row in rows] == expected
    for concept, slot in np.argwhere(examples.documents != ABSENT):
        position = examples.positions[concept, slot]
        assert concept in expected[examples.documents[concept, slot]]
        assert tuple(keys[position : position + len(concepts[concept])]) == concepts[concept]

    periods = [rows[::2], [], rows[1::2]]
    tally = Tally.of(held, Ragged.of(periods), len(concepts), fewest=2)
    totals = Counter(concept for own in expected for concept in own)
    assert {concept: tally.series(at).tolist() for at, concept in enumerate(tally.concepts)} == {
        concept: [sum(concept in expected[row] for row in period) for period in periods]
        for concept, total in totals.items()
        if total >= 2
    }
