import pytest

from semplex.corpora.metadata.fields import normalise_fields


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("2020-03-04T10:00:00Z", "2020-03-04"),
        ("2020/3/4", "2020-03-04"),
        (20200304, "2020-03-04"),
        ("March 4th, 2020", "2020-03-04"),
        ("Wed, 4 Mar 2020 10:00:00 +0100", "2020-03-04"),
        ("2020 Mar 4", "2020-03-04"),
        ("4.3.2020", "2020-03-04"),
        ("25/03/2020", "2020-03-25"),
        ("03/25/2020", "2020-03-25"),
        ("03/04/2020", "2020"),
        ("Sept. 1958", "1958-09"),
        ("2021-02-30", "2021-02"),
        (1999.0, "1999"),
    ],
)
def test_dates_become_iso(written, iso):
    assert normalise_fields({"Date": written}) in ({"date": iso}, {"date": iso, "date_text": written})


def test_a_date_that_cannot_be_read_is_kept_as_text():
    assert normalise_fields({"date": "soon"}) == {"date_text": "soon"}


def test_names_and_shapes_are_made_uniform():
    stated = {
        "Authors": [{"name": "Noether, E."}, None],
        "tags": "rings, ideals",
        "keywords": ["rings", "fields"],
        "year": 1921,
        "venue": {"Name": "Annalen", "open": False, "issue": None},
        "award": [],
        "serial": 10**30,
    }
    assert normalise_fields(stated) == {
        "author": ["Noether, E."],
        "keywords": ["rings", "ideals", "fields"],
        "year": 1921,
        "date": "1921",
        "venue.name": "Annalen",
        "venue.open": False,
        "serial": "1" + "0" * 30,
    }
