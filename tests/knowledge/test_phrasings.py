import re

import numpy as np
import pytest

from semplex.core.ragged import Ragged
from semplex.knowledge.phrasings import MOST_SKIPPED, find_phrasings, unbroken_faces

LETTERS = "abc_"  # the last is no keyword


@pytest.mark.parametrize("seed", range(20))
def test_phrasings_are_what_a_regular_expression_finds(seed):
    random = np.random.default_rng(seed)
    keywords, is_break = random.integers(-1, 3, 200).astype(np.int32), random.random(200) < 0.15
    simplexes = [random.permutation(3)[: random.integers(2, 4)].tolist() for _ in range(5)]
    text = "".join(
        "|"[:cut].ljust(1) + LETTERS[word] for word, cut in zip(keywords, is_break.tolist(), strict=True)
    )
    expected = {
        (row, found.start() // 2, found.end(1) // 2)
        for row, simplex in enumerate(simplexes)
        for found in re.finditer(
            "(?=(" + f"(?: _){{0,{MOST_SKIPPED}}} ".join(LETTERS[k] for k in simplex) + "))", text
        )
    }
    found = find_phrasings(Ragged.of(simplexes), keywords, is_break)
    assert expected
    assert set(zip(*(column.tolist() for column in found), strict=True)) == expected


def test_unbroken_faces_are_the_runs_of_successive_vertices():
    faces, owners = unbroken_faces(Ragged.of([[1, 2, 3], [2, 3], [3, 1]]))
    found = {tuple(faces[row].tolist()): owners[row].tolist() for row in range(len(faces))}
    assert found == {(1, 2): [0], (1, 2, 3): [0], (2, 3): [0, 1], (3, 1): [2]}
