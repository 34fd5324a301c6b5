import gzip
import json
import shutil
from pathlib import Path

import pypdfium2
import pytest

from semplex.indexer import update_index

ROOT = Path(__file__).parents[2]
THESAURUS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:wing> skos:prefLabel "wing"@en ; skos:altLabel "pinion"@en .
"""


@pytest.fixture
def desk(tmp_path, sample):
    """A reader's folder, with every file that the examples name."""
    for source, name in ((sample, "corpora/sample"), (sample, "my-queries"), (ROOT / "docs", "docs")):
        shutil.copytree(source, tmp_path / name)
    (tmp_path / "notes").mkdir()
    queries = map(json.loads, (sample / "queries.jsonl").read_text().splitlines())
    topics = "".join(f"{query['_id']}\t{query['text']}\n" for query in queries)
    files = {
        "notes/kites.md": "# Kites\n\nA kite needs wind.\n",
        "notes.md": "# Gliders\n\nA glider soars.\n",
        "synonyms.txt": "car, automobile\n",
        "topics.txt": topics,
        "queries.tsv": topics,
        "qrels.txt": (sample / "qrels" / "test.tsv").read_text(),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "thesaurus.ttl.gz").write_bytes(gzip.compress(THESAURUS.encode()))
    with pypdfium2.PdfDocument.new() as paper:
        paper.new_page(100, 100)
        paper.save(tmp_path / "paper.pdf")
    for index in (".semplex", "my-index"):
        update_index(tmp_path / index, [tmp_path / "corpora" / "sample" / "articles"])
    return tmp_path
