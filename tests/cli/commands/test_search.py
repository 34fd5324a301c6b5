import json
import unicodedata
from pathlib import Path

import click
from hypothesis import given
from hypothesis import strategies as st

from semplex.cli.display.output import inert
from semplex.search import Engine


def test_words_need_no_quotes_and_json_is_the_engines(report, sample_index):
    expected = Engine.open(sample_index).search("how do wings stall", 3, "keyword").to_json()
    found = report(
        "search", "how", "do", "wings", "stall", "-k", 3, "--mode", "keyword", "--index", sample_index
    )
    assert found == json.loads(json.dumps(expected))
    assert len(found["hits"]) == 3


def test_a_hit_shows_its_place_and_its_matches(semplex, notes):
    semplex("index", notes)
    output = semplex("search", "moon", "--mode", "keyword").stdout
    assert "tides.md" in output
    assert f"The {click.style('moon', bold=True)} pulls" in output
    assert "1 of 1 hit." in output
    assert semplex("search", "zzzz").stdout == "No results.\n"


def test_explain_shows_concepts_and_shares(semplex, sample_index):
    arguments = ["search", "boundary layer", "--explain", "--index", sample_index]
    assert "Concepts: boundary layer" in semplex(*arguments).stdout
    assert "bm25 100%" in semplex(*arguments, "--mode", "keyword").stdout


def test_a_query_that_is_not_utf8_is_answered(report, sample_index):
    assert report("search", "wing caf\udce9", "--index", sample_index)["hits"]


def test_documents_cannot_command_the_terminal(semplex):
    text = "[red]wing[/red] \x1b]0;title\x07 \x9b2J"
    records = [{"_id": f"{number}\x1b[2J", "title": text, "text": text} for number in range(2)]
    Path("odd\x1b[2J.jsonl").write_text("\n".join(map(json.dumps, records)))
    semplex("index", "odd\x1b[2J.jsonl")
    found = semplex("search", "wing", "--explain").output
    assert "[red]wing[/red]" in found
    others = [semplex("status"), semplex("search", "wing", "--json"), semplex("index", "\x1b[2J", status=1)]
    for output in [found, *(result.output for result in others)]:
        assert not any(code in output for code in ("\x1b[2J", "\x1b]", "\x07", "\x9b"))


@given(st.text(st.characters()))
def test_inert_text_keeps_its_offsets_and_has_no_controls(text):
    assert len(inert(text)) == len(text)
    assert not {unicodedata.category(character) for character in inert(text)} & {"Cc", "Cs"}


def test_links_and_status_print_their_figures(semplex, report, sample, sample_index):
    top = report("links", "-k", 2, "--index", sample_index)["top"]
    lines = semplex("links", "-k", 2, "--index", sample_index).stdout.splitlines()[-2:]
    assert all(document["id"] in line for document, line in zip(top, lines, strict=True))
    articles = sum(path.is_file() for path in (sample / "articles").rglob("*"))
    assert f"Documents  {articles}\n" in semplex("status", "--index", sample_index).stdout


def test_search_sorts_counts_facets_and_can_be_literal(semplex, report, engine_of):
    records = [{"_id": year, "text": "turbulence", "date": year} for year in ("2001", "2003", "2002")]
    index = "--index", engine_of(records).snapshot.folder
    hits = report("search", "turbulence", "--sort", "newest", *index)["hits"]
    assert [hit["id"] for hit in hits] == ["2003", "2002", "2001"]
    assert "1  date:2002" in semplex("search", "after:2001", "--facets", *index).stdout
    assert "--literal" in semplex("search", "turbluence", *index).stderr
    assert report("search", "turbluence", "--literal", *index)["hits"] == []


def test_a_word_with_a_dash_gets_a_remedy_that_works(semplex, notes):
    semplex("index", notes)
    assert "after `--`" in semplex("search", "moon", "-ocean", status=2).stderr
    assert semplex("search", "--", "moon", "-ocean").stdout == "No results.\n"


def test_weak_hits_are_set_apart_and_say_what_they_lack(semplex, notes):
    (notes / "steep.md").write_text("# Cliffs\n\nThe path is steep.\n")
    semplex("index", notes)
    before, after = semplex("search", "steep wing stall angle", "--mode", "keyword").stdout.split("Weak hits")
    assert "wings.md" in before
    assert "Missing: wing, stall, angle" in after
    assert "Matching the whole query: 1." in after


def test_deep_mode_says_when_nothing_answers(semplex, report, notes, default_model):
    semplex("index", notes, "--no-vectors")
    assert (
        "Nothing here seems to answer"
        in semplex("search", "who first walked on the moon?", "--mode", "deep").stdout
    )
    answer = report("search", "what pulls the ocean?", "--mode", "deep", "--passages", "2")
    assert (answer["mode"], answer["answered"], answer["hits"][0]["id"]) == ("deep", True, "tides.md")


def test_an_export_has_all_the_matches_unless_k_is_given(semplex, engine_of):
    index = engine_of({str(n): "red fox" for n in range(12)} | {"weak": "red"}, vectors=False).snapshot.folder
    for options, count in (((), 12), (("-k", 10), 10), (("-k", 50), 12)):
        assert (
            semplex("search", "red fox", "--format", "RIS", *options, "--index", index).stdout.count("TY  -")
            == count
        )
    assert (
        "Give one" in semplex("search", "fox", "--format", "csv", "--json", "--index", index, status=2).output
    )
    assert semplex("read", "weak", "--index", index).stdout.endswith("\nred\n")
