import pytest

from semplex.core.errors import SemplexError
from semplex.corpora.formats.references import bibtex, entries
from semplex.corpora.reading import read_records
from semplex.indexer import update_index
from semplex.search import Engine


@pytest.fixture(params=["whole", "streamed"])
def read(request, tmp_path, monkeypatch):
    if request.param == "streamed":
        monkeypatch.setattr(entries, "LARGEST_WHOLE", 1)
        monkeypatch.setattr(bibtex, "PIECE_CHARACTERS", 1)

    def read(text, name="a.bib"):
        (tmp_path / name).write_text(text, "utf-8")
        return {document.id: document for document in read_records(tmp_path / name)}

    return read


def test_macros_months_and_concatenation_are_resolved(read):
    (entry,) = read("""@STRING{Fl = "Flight"}
        @string(jfl = {Journal of } # FL)
        @article{a, title = "C# and " # fl # { #1}, journal = JFL, month = mar, year = 2020, series = own,
          note = "jfl"}""").values()
    assert entry.title == "C# and Flight #1"
    expected = {"journal": "Journal of Flight", "month": "March", "date": "2020-03", "series": "own"}
    assert (expected | {"note": "jfl"}).items() <= entry.fields.items()


def test_an_entry_inherits_from_those_before_and_after_it(read):
    found = read("""@mvbook{all, publisher={Kite Press}, crossref={part}}
        @inproceedings{part, title={Spars}, year=2019, crossref={Book}}
        @proceedings{book, title={Wings}, year=2020, abstract={Its own}, crossref={all}}
        @misc{lost, title={Lost}, crossref={nowhere}}""")
    fields = found["part"].fields
    assert (found["part"].title, fields["booktitle"], fields["year"]) == ("Spars", "Wings", "2019")
    assert (fields["publisher"], "abstract" in fields, found["lost"].title) == ("Kite Press", False, "Lost")


def test_comments_hide_entries_and_fields_but_not_percentages(read):
    found = read("""% @book{a, title={A}}
        %@book{b,
          title={B}}
        @Comment{ old
        @book{c, title={C}}
        }
        @comment @book{d, title={D}}
        @book{e%20f, % checked
        %  title={Old {,
          title={Up 5%
          % or more}, note="6 % too", % year=1999,
        } % @book{g, title={G}}
        @book(h, title="H (1) %")""")
    assert {id: it.title for id, it in found.items()} == {"e%20f": "Up 5% % or more", "h": "H (1) %"}
    assert (found["e%20f"].fields["note"], "year" in found["e%20f"].fields) == ("6 % too", False)


def test_a_comment_that_is_never_closed_is_reported(read):
    with pytest.raises(SemplexError, match="line 2 is never closed"):
        read("@book{a, title={A}}\n@comment{ {\n@book{b, title={B}}")


def test_macros_that_double_each_other_are_refused(read):
    doubling = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(60))
    with pytest.raises(SemplexError, match=r"line \d+: @string"):
        read(f'@string{{m0 = "ab"}}\n{doubling}')


def test_an_entry_keeps_its_key_type_and_fields(read):
    own = {"abstract": "Lift.", "pages": "1--2", "school": "Kite College"}
    written = ", ".join(f"{name}={{{value}}}" for name, value in own.items())
    fields = read(f"@PhdThesis{{k, type={{Essay}}, keywords={{a}}, keywords={{b}}, {written}}}")["k"].fields
    assert fields == own | {
        "citation_key": "k",
        "type": "phdthesis",
        "subtype": "Essay",
        "keywords": ["a", "b"],
    }
    fields = read("TY  - JOUR\nID  - k\nVL  - 3\nSP  - 7\nER  - \n", "a.ris")["k"].fields
    assert fields == {"citation_key": "k", "type": "JOUR", "volume": "3", "ris.sp": "7"}


def test_in_a_folder_each_entry_is_a_document_and_a_malformed_one_costs_only_itself(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    (folder / "a.bib").write_text("@book{k, title={Kites}}\n@book{bad, title={x\n@book{m, title={Masts}}")
    (folder / "b.ris").write_text("TY  - JOUR\nID  - k\nTI  - Keels\nER  - \nTY  - JOUR\nTI  - Oars\n")
    (skipped,) = update_index(tmp_path / "index", [folder], knowledge=False).skipped
    assert (skipped.id, "line 2" in skipped.reason) == ("a.bib", True)
    titles = {"k": "Kites", "m": "Masts", "b.ris#k": "Keels", "b.ris#2": "Oars"}
    assert {id: Engine.open(tmp_path / "index").document(id).title for id in titles} == titles
