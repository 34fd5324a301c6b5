import pytest

from semplex.indexer import update_index
from semplex.search import Engine


def links_of(engine):
    snapshot = engine.snapshot
    pairs = zip(snapshot.links.cited.rows.tolist(), snapshot.links.cited.values.tolist(), strict=True)
    return {(snapshot.identify(source), snapshot.identify(target)) for source, target in pairs}


def test_records_are_linked_by_id_address_or_doi(engine_of):
    spellings = ["target", "http://www.Example.org/a%20page/#top", "https://doi.org/10.1/ABC", "10.1/abc"]
    records = [{"id": "target", "text": "x", "url": "https://example.org/a page", "doi": "10.1/abc"}]
    records += [{"id": f"by {link}", "text": "x", "links": [link]} for link in spellings]
    records += [
        {"id": "astray", "text": "x", "links": ["astray", "unknown", "http://[", "https://example.org"]}
    ]
    assert links_of(engine_of(records)) == {(f"by {link}", "target") for link in spellings}


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("[x](guide/My%20Page.md#part)", "guide/My Page.md"),
        ("[x](guide/../guide/My%20Page)", "guide/My Page.md"),
        ("[x](guide/)", "guide/index.md"),
        ("[[my page]]", "guide/My Page.md"),
        ("[[guide/My Page|label]]", "guide/My Page.md"),
    ],
)
def test_files_are_linked_by_path_or_wiki_name(tmp_path, link, target):
    (tmp_path / "site" / "guide").mkdir(parents=True)
    pages = {"home.md": f"Read on in {link} today.", "guide/My Page.md": "Page.", "guide/index.md": "Guide."}
    for name, text in pages.items():
        (tmp_path / "site" / name).write_text(text)
    update_index(tmp_path / "index", [tmp_path / "site"])
    assert links_of(Engine.open(tmp_path / "index")) == {("home.md", target)}


def test_a_link_counts_while_its_target_exists(tmp_path):
    site, index = tmp_path / "site", tmp_path / "index"
    site.mkdir()
    (site / "home.md").write_text("Read on in [the next page](next.md) today.")
    update_index(index, [site])
    (site / "next.md").write_text("Here.")
    update_index(index)
    assert links_of(Engine.open(index)) == {("home.md", "next.md")}
    (site / "next.md").unlink()
    update_index(index)
    assert links_of(Engine.open(index)) == set()
