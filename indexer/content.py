"""A segment's documents in columns: everything that was read and analysed, and is never redone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import msgpack
from xxhash import xxh3_64_intdigest

from semplex.corpora.document import Document, FieldValue, Passage
from semplex.indexer.stream import Stream
from semplex.knowledge.kernel import Array
from semplex.knowledge.ragged import Ragged, sizes_of, spans, starts_of
from semplex.knowledge.strings import Coded, Strings

# The parts of a document: its title, the fields that are searched as text, then its passages.
TITLE, LABELS, FIRST_PASSAGE = range(3)
LABEL_FIELDS = ("author", "keywords")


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
    places: Coded  # MessagePack [heading, anchor, page] or nothing, by part
    stream: Stream  # by part

    @staticmethod
    def join(pieces: Sequence[tuple["Content", Array]]) -> "Content":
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
        return self.stream.words.codes.starts[self.parts]

    @cached_property
    def vector_starts(self) -> Array:
        """Each document's first vector: it has one for each passage, or one for its title if it has none."""
        return starts_of(np.maximum(np.diff(self.parts) - FIRST_PASSAGE, 1))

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

    def document(self, row: int) -> Document:
        passages = tuple(self.passage(row, number) for number in range(self.passage_count(row)))
        links = tuple(link.decode() for link in self.links[row])
        return Document(self.ids[row], self.title(row), passages, links, self.field_values(row))


def digest(document: Document) -> int:
    return xxh3_64_intdigest(msgpack.encode(document))


class ContentBuilder:
    """Collects documents with distinct ids, and analyses them all at once."""

    def __init__(self) -> None:
        self._ids: list[str] = []
        self._digests: list[int] = []
        self._origins: list[int] = []
        self._fields: list[Sequence[bytes]] = []
        self._links: list[Sequence[str]] = []
        self._parts = [0]
        self._text = bytearray()
        self._text_sizes: list[Array] = []
        self._places: list[Sequence[bytes]] = []

    @property
    def size(self) -> int:
        """Roughly the bytes that the documents will take."""
        return len(self._text) + 64 * len(self._places)

    def extend(self, documents: Sequence[Document], origin: int) -> None:
        texts: list[bytes] = []
        for document in documents:
            fields = document.fields
            self._fields.append([msgpack.encode(pair) for pair in fields.items()] if fields else ())
            texts += document.title.encode(), _labels(fields).encode() if fields else b""
            self._places += (), ()
            for passage in document.passages:
                texts.append(passage.text.encode())
                place = passage.heading, passage.anchor, passage.page
                self._places.append((msgpack.encode(place),) if any(place) else ())
            self._parts.append(len(self._places))
        self._ids += [document.id for document in documents]
        self._links += [document.links for document in documents]
        self._digests += map(digest, documents)
        self._origins += [origin] * len(documents)
        self._text += b"".join(texts)
        self._text_sizes.append(sizes_of(texts))

    def build(self) -> Content:
        text = Ragged(np.frombuffer(self._text, np.uint8), starts_of(np.concatenate(self._text_sizes)))
        return Content(
            ids=Strings.of(self._ids),
            digests=np.array(self._digests, np.uint64),
            origins=np.array(self._origins, np.int32),
            fields=Coded.of_bytes(self._fields),
            links=Coded.of(self._links),
            parts=np.array(self._parts, np.int64),
            text=text,
            places=Coded.of_bytes(self._places),
            stream=Stream.analyse(text),
        )


def _labels(fields: dict[str, FieldValue]) -> str:
    values = [fields[name] for name in LABEL_FIELDS if name in fields]
    return "; ".join(
        str(item) for value in values for item in (value if isinstance(value, list) else [value])
    )
