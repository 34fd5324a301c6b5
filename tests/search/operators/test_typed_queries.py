"""What people type and paste."""

import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.core.limits import LONGEST_QUERY
from semplex.indexer import update_index
from semplex.search import Engine, SemplexError
from semplex.search.engine import MODES, SORTS
from semplex.search.operators.clauses import atoms_of
from semplex.search.operators.syntax import parse
from semplex.search.operators.tokens import Kind, scan
from semplex.web.app import create_app

FILES = {
    "shell/ls.md": "Run ls -la or ls --verbose to list.",
    "shell/song.txt": "La la, a verbose song that lists nothing.",
    "code/py/join.md": "Call os.path.join since 3.14, see https://example.org/a. ValueError: bad path",
    "code/c/apart.txt": "The os path join words stand apart, as do 3 14.",
    "hamlet.md": "---\ndate: 1603-05-02\nUnit Price: 4\n---\nTo be, or not to be: that is the question.",
    "band.txt": "The Who played a concert.",
    "other.txt": "Who is to be at the concert or not?\n\nPortland has turbulence.",
}
PIECES = [
    *'"“”-+*:()<>= \\[\ud800',
    "OR",
    " OR ",
    " AND ",
    " NOT ",
    '"->"',
    "1,250",
    "03/04/2020",
    "..",
    "ls",
    "the",
    "2010",
    "1e999",
    "東京",
    "😀",
    "-la",
    " ",
]
FIELDS = ["title:", "path:", "type:", "date:", "after:", "unit_price:", "http:"]
QUERIES = st.lists(st.sampled_from(PIECES + FIELDS) | st.text(max_size=3), max_size=12).map("".join)


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typed")
    for name, text in FILES.items():
        (folder / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "files" / name).write_text(text)
    update_index(folder / "index", [folder / "files"])
    return Engine.open(folder / "index")


def names(results):
    return " ".join(sorted(hit.id.rpartition("/")[2].partition(".")[0] for hit in results.hits))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("ls -la", "ls song"),
        ("--verbose", "ls song"),
        ('"--verbose"', "ls"),
        ("verbose -song", "ls"),
        ("verbose-song", "ls song"),
        ("verbose - song", "ls song"),
        ('"os.path.join"', "join"),
        ('"3.14"', "join"),
        ('"os path join"', "apart join"),
        ("os.pa*", "join"),
        ("turbulen*", "other"),
        ('"to be or not to be"', "hamlet"),
        ("the who", "band"),
        ("the who type:txt", "band"),
        ("„the who“ concert", "band"),
        ('"concert', "band other"),
        ("https://example.org/a", "join"),
        ("ValueError:bad", "join"),
        ("concert played OR question", "band hamlet"),
        ("CONCERT PLAYED OR QUESTION", "band hamlet other"),
        ("concert zzqxjk", "band other"),
        ("type:md", "hamlet join ls"),
        ("(path:py OR path:c/) -type:txt", "join"),
        ("path:*.txt path:/shell", "song"),
        ("title:band", "band"),
        ("unit_price:<=4", "hamlet"),
        ('date:"May 1603"', "hamlet"),
        ("year:1600-1610", "hamlet"),
        ("😀", ""),
        ("concert NOT Portland", "band"),
        ("concert AND NOT Portland", "band"),
        ("NOT Portland concert", "band"),
        ("concert OR song NOT Portland", "band song"),
        ("concert OR song NOT played OR Portland", "song"),
        ("verbose AND song", "song"),
        ("verbose AND -song", "ls"),
        ("verbose AND type:md", "ls"),
        ("type:txt NOT concert", "apart song"),
        ("(concert OR verbose) AND (played OR song)", "band song"),
        ("(concert OR verbose)AND(played OR song)?", "band song"),
        ("(concert played) OR (a verbose song)", "band song"),
        ("concert -(played OR question)", "other"),
        ("concert NOT(played Portland)", "band other"),
        ("concert NOT (NOT played)", "band"),
        ("(concert -played) OR question", "hamlet other"),
        ("(concert type:txt) OR (type:md path:shell)", "band ls other"),
        ("title:(band OR song)", "band song"),
        ("verbose type:(md OR pdf)", "ls"),
        ("verbose AND (song OR question", "song"),
        ("verbose) AND song))", "song"),
        ("verbose(song)", "ls song"),
        ("verbose (-song)", "ls song"),
        ("(path.join(since)) AND ValueError", "join"),
        ("CONCERT NOT PORTLAND", "band other"),
        ("CONCERT AND PLAYED type:txt", "band other"),
        ("CONCERT NOT path:band", "other"),
        ("concert IS NOT Portland", "band other"),
        ("concert AND", "band other"),
        ("AND concert NOT", "band other"),
        ("concert AND OR NOT () played", "band other"),
        ("concert NOT NOT", "band other"),
        ("played AND = question", "band hamlet"),
    ],
)
def test_a_query_finds_what_it_says(engine, query, expected):
    results = engine.search(query, mode="keyword")
    assert (names(results), results.notices) == (expected, [])


@pytest.mark.parametrize(
    ("query", "expected", "cause"),
    [
        ('"concert played"', "band other", "its words"),
        ('"not Portland"', "other", "its words"),
        ("played date:2020-13-45", "band", "ignored"),
        ("played date:2015..2010", "band", "ignored"),
        ("played unit_price:>cheap", "band", "ignored"),
        ("played +zzqxjk", "", "+zzqxjk"),
        ("type:pdf", "", "type:pdf"),
        ("-played", "", "Add a word"),
        ("NOT played", "", "Add a word"),
        ("played AND zzqxjk", "band", "its words"),
        ("concert AND zzqxjk AND NOT played", "other", "its words"),
        ("played AND +zzqxjk", "", "+zzqxjk"),
        ("(played -concert) OR zzqxjk", "", "No document matches"),
        ("played AND (concert OR date:soon)", "band", "ignored"),
        ("verbose AND song OR played", "band song", "(verbose AND song) OR played"),
        ("(" * 4000 + "played OR song", "band song", "plain text"),
        (" AND ".join(["played"] * 101), "band", "plain text"),
        ("+played " * 101, "band", "plain text"),
    ],
)
def test_a_query_that_cannot_be_obeyed_gets_a_notice(engine, query, expected, cause):
    results = engine.search(query, mode="keyword")
    assert names(results) == expected
    assert cause in results.notices[0]


@pytest.mark.parametrize(
    "query", ["NOT NULL constraint failed", "where id IS NOT NULL", "do NOT format", "disk NOT READY"]
)
def test_not_in_a_pasted_message_excludes_nothing(engine_of, query):
    engine = engine_of(
        {"a": "Constraint on id: null. Format the disk if it says NOT READY."}, knowledge=False
    )
    assert engine.search(query).total == 1
    assert engine.search("disk NOT FORMAT").total == 0


@pytest.mark.parametrize(
    ("filter", "cause"),
    [
        ("concert", "names no field"),
        ("colour:red", "no field 'colour'"),
        ("type:", "no value"),
        ("date:soon", "needs a date"),
        ("unit_price:>cheap", "needs a range"),
        ('title:"band', "quote"),
        ("(type:md", "brackets"),
        ("type:md OR", "names no field"),
        ("()", "empty"),
    ],
)
def test_a_bad_filter_parameter_is_an_error_with_its_cause(engine, filter, cause):
    get = create_app(engine).test_client().get
    for path in ("/api/search", "/"):
        answer = get(path, query_string={"q": "concert", "filter": filter})
        assert answer.status_code == 400
        assert cause in html.unescape(answer.text)


@pytest.mark.parametrize(
    "filter", ["type:txt", "-type:md", "type:(txt OR pdf)", 'path:"*.txt" NOT date:1603']
)
def test_a_good_filter_parameter_is_obeyed(engine, filter):
    get = create_app(engine).test_client().get
    hits = get("/api/search", query_string={"q": "verbose", "filter": filter, "mode": "keyword"}).json["hits"]
    assert [hit["id"] for hit in hits] == ["shell/song.txt"]


def test_operators_can_be_turned_off(engine):
    assert names(engine.search("verbose -song", mode="keyword", operators=False)) == "ls song"


def test_a_prefix_scores_only_its_commonest_words_and_says_so(engine_of):
    engine = engine_of({number: f"ab{number}" for number in range(70)}, knowledge=False)
    results = engine.search("ab*")
    assert results.total == 64
    assert "64 commonest" in results.notices[0]


def test_only_plain_words_are_corrected(engine):
    results = engine.search("turbluence -played type:txt")
    assert (results.corrected, results.hits[0].id) == ("turbulence -played type:txt", "other.txt")
    assert "turbulence" in results.notices[0]
    nested = "(turbluence NOT turbluence) AND turbluence"
    assert engine.search(nested).corrected == "(turbulence NOT turbluence) AND turbulence"
    assert engine.search("turbluence", correct=False).hits == []
    assert engine.search("turbluence", mode="keyword").corrected is None
    for query in ('"turbluence"', "+turbluence", "ls -turbluence", "title:turbluence"):
        assert engine.search(query).corrected is None


def test_the_folder_facet_goes_one_level_down(engine):
    for query, expected in [("ls OR join", {"code": 2, "shell": 1}), ("join", {"code/c": 1, "code/py": 1})]:
        folders = engine.search(query, mode="keyword").facets["folder"]
        assert {one.value: one.count for one in folders} == expected
        for one in folders:
            assert engine.search(f"{query} {one.filter}", mode="keyword").matches == one.count


def test_the_page_and_the_api_offer_the_literal_search_facets_and_sorting(engine):
    get = create_app(engine).test_client().get
    assert "q=turbluence&amp;literal=1" in get("/?q=turbluence").text
    assert get("/api/search?q=turbluence").json["corrected"] == "turbulence"
    assert get("/api/search?q=turbluence&literal=1").json["hits"] == []
    answer = get("/api/search?q=type:md&facets=1&sort=newest").json
    assert answer["hits"][0]["id"] == "hamlet.md"
    assert answer["facets"]["year"] == [{"value": "1603", "count": 1, "filter": "date:1603"}]
    assert get("/?q=type:md").status_code == 200
    assert {get(f"/api/search?q=ls&{bad}").status_code for bad in ("sort=up", "facets=2")} == {400}


@given(QUERIES)
def test_the_parser_loses_nothing_but_operators_and_brackets(query):
    arguments = query, lambda name: name != "http", lambda _: False
    tokens = list(scan(*arguments))
    assert "".join("".join(query[one.start : one.end] for one in tokens).split()) == "".join(query.split())
    kept = {atom.end for clause in parse(*arguments) for atom, _ in atoms_of(clause)}
    for lost in (one for one in tokens if one.end not in kept):
        assert lost.kind in (Kind.OPENING, Kind.CLOSING) or lost.text in ("AND", "OR", "NOT")


@given(QUERIES, st.sampled_from(MODES), st.sampled_from(SORTS))
def test_any_mix_of_operators_is_answered(engine, query, mode, sort):
    answer = engine.search(query, 20, mode, sort=sort).to_json(facets=True)
    assert len(answer["hits"]) == answer["total"]
    assert all(hit["score"] > 0 for hit in answer["hits"])


@pytest.mark.parametrize("records", [{"a": ""}, {"a": "wing"}, {"a": "wing", "b": "wing flap"}])
def test_tiny_indexes_take_operators(engine_of, records):
    results = engine_of(records).search('+wing wi* -"flap wing" -type:pdf', 50, sort="newest")
    assert results.to_json(facets=True)["total"] == sum("wing" in text for text in records.values())


def test_a_long_query_is_answered_and_one_past_the_limit_is_refused(engine):
    assert (
        engine.search(("a concert by the well-known band " * 200)[:5000] + ' "the who"').hits[0].id
        == "band.txt"
    )
    with pytest.raises(SemplexError, match="Shorten"):
        engine.search("x" * (LONGEST_QUERY + 1))


def test_real_queries_are_answered(data, sample_index):
    engine = Engine.open(sample_index)
    lines = [line for path in (data / "queries").glob("*.txt") for line in path.read_text().splitlines()]
    assert len(lines) > 10_000
    for number, line in enumerate(lines):
        assert all(hit.score > 0 for hit in engine.search(line, 3, "keyword" if number % 50 else "full").hits)
