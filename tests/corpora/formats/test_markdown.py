import pytest

from semplex.corpora.document import Passage
from semplex.corpora.reading import read_document


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "note.md").write_text(text, "utf-8-sig", newline="\r\n")
        return read_document(tmp_path / "note.md", "note")

    return read


@pytest.mark.parametrize(
    "front",
    [
        "---\nTitle: No\ndate: 2020-03-04\ntags: [a]\nup: '[[Home]]'\n---",
        "+++\ntitle = 'No'\ndate = 2020-03-04\ntags = ['a']\nup = '[[Home]]'\n+++",
    ],
)
def test_front_matter_gives_title_fields_and_links(read, front):
    note = read(f"{front}\nBody #b")
    assert (note.title, note.passages, note.links) == ("No", (Passage("Body #b"),), ("[[Home]]",))
    assert note.fields == {"date": "2020-03-04", "keywords": ["a", "b"], "up": "[[Home]]", "type": "markdown"}


@pytest.mark.parametrize("front", ["title: a: b", "Just words", "a: &x 1\nb: *x", "date: 2020-13-45"])
def test_front_matter_that_does_not_parse_stays_text(read, front):
    assert read(f"---\n{front}\n---\nBody").passages == (Passage(" ".join(front.split()) + "\n\nBody"),)


def test_anchors_are_those_of_github(read):
    note = read("# What's `new` in C++?\n## Été\ntext\n## Été\n## Own {#mine}\n")
    assert note.title == "What's new in C++?"
    assert [(passage.heading, passage.anchor) for passage in note.passages] == [
        ("What's new in C++?", "whats-new-in-c"),
        ("Été", "été"),
        ("Été", "été-1"),
        ("Own", "mine"),
    ]


def test_links_and_tags_count_only_outside_code(read, tmp_path):
    note = read(
        "[[Lift#Cause|lift]], [drag](<a b.md#x>) #aero/wing #12 \\#no a#b `[[No]] #no`\n\n    [[No]] #no"
    )
    assert note.links == ((tmp_path / "a b.md").as_uri(), "[[Lift]]")
    assert note.fields["keywords"] == ["aero/wing"]
    assert note.passages[0].text.startswith("lift, drag #aero/wing")


def test_a_table_is_read_by_row(read):
    assert read("| a | b |\n|---|---|\n| 1 | 2 |").passages == (Passage("a b\n\n1 2"),)


def test_a_table_of_contents_loses_its_text_but_a_reading_list_does_not(read):
    contents = read("".join(f"- [Part {n}]({n}.md)\n" for n in range(6)))
    assert (contents.passages, len(contents.links)) == ((), 6)
    reading = read("".join(f"- [Paper {n}](https://example.org/{n})\n" for n in range(6)))
    assert reading.passages[0].text.count("Paper") == 6
