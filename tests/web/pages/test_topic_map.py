import random
from itertools import combinations

import pytest

from semplex.web.pages.topic_map import Box, divide


@pytest.mark.parametrize("count", [1, 2, 5, 23, 200])
def test_tiles_have_their_areas_and_do_not_overlap(count):
    areas = [random.Random(at).uniform(1, 9) for at in range(count)]
    boxes = divide(Box(0, 0, 10, sum(areas) / 10), areas)
    assert [box.width * box.height for box in boxes] == pytest.approx(areas)
    for a, b in combinations(boxes, 2):
        across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
        assert min(across, min(a.y + a.height, b.y + b.height) - max(a.y, b.y)) < 1e-9
