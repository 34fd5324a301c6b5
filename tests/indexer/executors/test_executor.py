from hypothesis import given
from hypothesis import strategies as st

from semplex.indexer.executors.executor import READ_AHEAD_BYTES, in_order


@given(st.lists(st.integers(0, 12).map(lambda tenths: tenths * READ_AHEAD_BYTES // 10)), st.integers(1, 5))
def test_results_come_in_order_and_little_waits(sizes, most_jobs):
    waiting = []

    def start(place):
        waiting.append(place)
        assert len(waiting) <= most_jobs
        assert len(waiting) == 1 or sum(sizes[one] for one in waiting) <= READ_AHEAD_BYTES
        return lambda: waiting.remove(place) or place

    places = list(range(len(sizes)))
    assert list(in_order(places, start, most_jobs, sizes.__getitem__)) == places


def test_jobs_start_before_the_first_is_awaited():
    started = []
    next(in_order(range(9), lambda item: started.append(item) or (lambda: item), 4, lambda _: 1))
    assert started == [0, 1, 2, 3]
