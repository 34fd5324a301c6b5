"""A document's own text, a few passages at a time."""

from semplex.corpora.document import FieldValue
from semplex.indexer.snapshot import Snapshot
from semplex.search.exploring.documents import find_document
from semplex.search.exploring.links import name_document
from semplex.search.exploring.reports import DocumentName
from semplex.search.highlight.excerpt import PlacedPassage


class DocumentText(DocumentName):
    fields: dict[str, FieldValue]
    passage_count: int
    passages: list[PlacedPassage]


def read_document(snapshot: Snapshot, id: str, offset: int, k: int) -> DocumentText:
    number = find_document(snapshot, id)
    segment, row = snapshot.locate(number)
    document = segment.content.document(row, slice(offset, offset + k))
    return {
        **name_document(snapshot, number),
        "fields": document.fields,
        "passage_count": segment.content.passage_count(row),
        "passages": [
            {
                "number": place,
                "text": passage.text,
                "heading": passage.heading,
                "anchor": passage.anchor,
                "page": passage.page or None,
                "line": passage.line or None,
            }
            for place, passage in enumerate(document.passages, offset)
        ],
    }
