import pytest

from semplex.search.exploring.markup import count_markup

FORMULA = (
    r"The magnet pulls the coil. \mathbf{B} \nabla \mathbf{E} \mathbf{H} Image:coil_1.png Image:coil_2.png "
)
TEXTS = {
    f"field{n}": f"{FORMULA} A coil is near a magnet, and the coil hums. bpo-1234{n}" for n in range(8)
} | {
    f"{topic}{n}": f"The {topic} is old."
    for topic in ("reef", "comet", "glacier", "harbour")
    for n in range(8)
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"mass \cdot speed \cdot time", {"cdot": 2}),
        ("an image, Image:Rook.PNG", {"image": 1, "rook": 1, "png": 1}),
        ("fixed in bpo-29585", {"bpo": 1, "29585": 1}),
        ("a PNG image of mid-1990 in os.path", {}),
    ],
)
def test_only_words_inside_markup_are_counted(text, expected):
    assert count_markup(text) == expected


def test_markup_is_searchable_but_describes_nothing(engine_of):
    engine = engine_of(TEXTS, vectors=False)
    document, concept = engine.explore_document("field0"), engine.concept("magnet", 30)
    lists = [
        document["concepts"],
        concept["neighbours"],
        concept["attributes"],
        engine.concepts()["concepts"],
    ]
    shown = " ".join(one["concept"] for entries in lists for one in entries).lower()
    shown += " ".join(word for simplex in document["simplexes"] for word in simplex["keywords"])
    assert "coil" in " ".join(one["concept"] for one in document["concepts"])
    assert [junk for junk in ("mathbf", "nabla", "png", "image", "bpo") if junk in shown] == []
    assert engine.search("mathbf", mode="keyword").total == 8
