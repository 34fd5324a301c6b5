import pytest

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document, Passage
from semplex.corpora.reading import LARGEST_DOCUMENT_MB, read_document

TEXT = "Crème brûlée\n\nLe dessert préféré de l’été coûte 4 € à la pâtisserie, près du théâtre."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_in_any_encoding(tmp_path, encoding):
    (tmp_path / "a.TXT").write_text(TEXT, encoding, newline="\r\n")
    expected = Document("a", "Crème brûlée", (Passage(TEXT, line=1),), (), {"type": "text"})
    assert read_document(tmp_path / "a.TXT", "a") == expected


@pytest.mark.parametrize("name", ["empty.txt", "empty.md", "empty.html"])
def test_an_empty_file_is_a_document_named_for_the_file(tmp_path, name):
    (tmp_path / name).touch()
    document = read_document(tmp_path / name, name)
    assert (document.title, document.passages) == ("empty", ())


def test_missing_binary_and_huge_files_are_explained(tmp_path):
    path = tmp_path / "a.txt"
    with pytest.raises(SemplexError, match="Cannot read"):
        read_document(path, "a")
    path.write_bytes(bytes(range(32)) * 50)
    with pytest.raises(SemplexError, match="binary"):
        read_document(path, "a")
    with path.open("wb") as file:
        file.truncate(LARGEST_DOCUMENT_MB * 2**20 + 1)
    with pytest.raises(SemplexError, match="Split"):
        read_document(path, "a")
