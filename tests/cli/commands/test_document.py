from click.testing import CliRunner

from semplex.cli.main import main
from semplex.indexer import update_index


def test_a_document_is_shown_with_its_links(semplex, notes):
    update_index(".semplex", [notes], vectors=False)
    output = semplex("document", "wings.md").stdout
    assert "Links in: 1, of which 0 endorsed" in output
    assert "1 document links to both" in output
    assert "No document has the id" in semplex("document", "nobody", status=1).stderr


def test_a_file_and_standard_input_are_analysed_alike(semplex, report, notes, tmp_path):
    update_index(".semplex", [notes], vectors=False)
    text = "The wings of a gull."
    (tmp_path / "new.txt").write_text(text, "utf-16")
    assert [one["concept"] for one in report("analyse", "new.txt")["concepts"]] == ["wings"]
    assert "wings  (1 mention)" in CliRunner().invoke(main, ["analyse", "-"], input=text).stdout
    assert "Cannot read" in semplex("analyse", "missing.txt", status=1).stderr
