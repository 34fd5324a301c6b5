import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semplex.core.strings import Strings, encode
from semplex.knowledge.naming import Named

TERMS = st.sampled_from(["a", "bé", "ccc"])


@given(st.lists(st.tuples(TERMS, st.booleans())), st.lists(st.lists(TERMS, min_size=1, max_size=4)))
def test_the_longest_match_from_the_left_equals_brute_force(text, phrases):
    terms, joins = [term for term, _ in text], [is_joined for _, is_joined in text]
    names = list(dict.fromkeys(map(" ".join, phrases)))
    expected, at = [], 0
    while at < len(terms):
        ends = range(at + 1, min(at + 3, len(terms)) + 1)
        end = max(
            (end for end in ends if all(joins[at + 1 : end]) and " ".join(terms[at:end]) in names), default=0
        )
        if end:
            expected.append((at, end, names.index(" ".join(terms[at:end]))))
        at = end or at + 1
    found = Named.find(Strings.of(names), encode(terms), np.array(joins, bool), 3)
    assert found.longest_first().tolist() == expected
