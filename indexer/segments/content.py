"""A segment's documents in columns: everything that was read and analysed, and is never redone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import msgpack

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged, spans, starts_of
from semplex.core.strings import Strings
from semplex.corpora.document import Document, FieldValue, Passage
from semplex.indexer.text.stream import Stream

# The parts of a document: its title, its labels, then its passages.
TITLE, LABELS, FIRST_PASSAGE = range(3)


@dataclass(frozen=True)
class Content:
    """Columns with a row for each document, or for each part where noted."""

    ids: Strings
    digests: Array  # to recognise an unchanged document
    origins: Array  # the catalogue's number for the file that it came from
    fields: Coded  # MessagePack [name, value] pairs
    links: Coded
    parts: Array  # its first part, and one more entry for the end
    text: Ragged  # UTF-8, by part
    places: Coded  # MessagePack [heading, anchor, page, line] or nothing, by part
    stream: Stream  # by part

    @staticmethod
    def join(pieces: Sequence[tuple[Content, Array]]) -> Content:
        """The chosen documents of each piece, in order. Nothing of the others is carried over."""
        chosen = [(content, spans(content.parts[rows], content.parts[rows + 1])) for content, rows in pieces]
        return Content(
            ids=Strings.of_rows(Ragged.join([content.ids.text.take(rows) for content, rows in pieces]))[0],
            digests=np.concatenate([content.digests[rows] for content, rows in pieces]),
            origins=np.concatenate([content.origins[rows] for content, rows in pieces]),
            fields=Coded.join([(content.fields, rows) for content, rows in pieces]),
            links=Coded.join([(content.links, rows) for content, rows in pieces]),
            parts=starts_of(np.concatenate([parts.sizes for _, parts in chosen])),
            text=Ragged.join([content.text.take(parts.values) for content, parts in chosen]),
            places=Coded.join([(content.places, parts.values) for content, parts in chosen]),
            stream=Stream.join([(content.stream, parts.values) for content, parts in chosen]),
        )

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def bounds(self) -> Array:
        """Each document's first position in the stream, and one more entry for the end."""
        return self.stream.starts[self.parts]

    @cached_property
    def vector_starts(self) -> Array:
        """Each document's first vector: it has one for each passage, or one for its title if it has none."""
        return starts_of(np.maximum(np.diff(self.parts) - FIRST_PASSAGE, 1))

    def body_starts(self, rows: Array | int) -> Array:
        """The position at which each document's passages begin."""
        return np.asarray(self.stream.starts[self.parts[rows] + FIRST_PASSAGE])

    def title_sizes(self, rows: Array | int) -> Array:
        """In words. A title begins at the document's first position."""
        return np.asarray(self.stream.starts[self.parts[rows] + TITLE + 1] - self.bounds[rows])

    def rows_at(self, positions: Array | int) -> Array:
        return np.asarray(np.searchsorted(self.bounds, positions, side="right") - 1)

    def title(self, row: int) -> str:
        return self.text[self.parts[row] + TITLE].tobytes().decode()

    def passage_count(self, row: int) -> int:
        return int(self.parts[row + 1] - self.parts[row]) - FIRST_PASSAGE

    def passage(self, row: int, number: int) -> Passage:
        part = self.parts[row] + FIRST_PASSAGE + number
        place = [item for packed in self.places[part] for item in msgpack.decode(packed)]
        return Passage(self.text[part].tobytes().decode(), *place)

    def field_values(self, row: int) -> dict[str, FieldValue]:
        return dict(map(msgpack.decode, self.fields[row]))

    def column(self, name: str) -> list[tuple[int, FieldValue]]:
        """Each row that has the field, and its value."""
        prefix = msgpack.encode([name, None])[:-1]
        codes = self.fields.table.starting_with(prefix)
        values = {code: msgpack.decode(self.fields.table.text[code].data)[1] for code in codes.tolist()}
        cells = self.fields.codes.where(np.isin(self.fields.codes.values, codes))
        return list(zip(cells.rows.tolist(), map(values.__getitem__, cells.values.tolist()), strict=True))

    def document(self, row: int, chosen: slice = slice(None)) -> Document:
        """With only the chosen passages, if it need not be read whole."""
        passages = tuple(self.passage(row, number) for number in range(self.passage_count(row))[chosen])
        links = tuple(link.decode() for link in self.links[row])
        return Document(self.ids[row], self.title(row), passages, links, self.field_values(row))
