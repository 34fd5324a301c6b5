"""Collects documents into the content of a new segment."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from msgspec import msgpack
from xxhash import xxh3_64_intdigest

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged, starts_of
from semplex.core.strings import Strings
from semplex.corpora.document import Document
from semplex.indexer.segments.content import Content
from semplex.indexer.segments.labels import labels_of
from semplex.indexer.text.chunks import Chunks
from semplex.indexer.text.stream import Stream

SPLITTERS = 2  # they spend much of their time waiting for the reader to let go of the GIL
BLOCK_BYTES = 8_000_000  # split at a time, so that the work stays in the cache and reuses its memory


def digest(document: Document) -> int:
    return xxh3_64_intdigest(msgpack.encode(document))


class ContentBuilder:
    """Takes documents with distinct ids. Other threads split their text while more are being read."""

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
        self._waiting: list[bytes] = []  # the parts of the next block
        self._waiting_bytes = 0
        self._splitter = ThreadPoolExecutor(SPLITTERS)
        self._blocks: list[Future[Chunks]] = []

    @property
    def size(self) -> int:
        """Roughly the bytes that the documents will take."""
        return len(self._text) + self._waiting_bytes + 64 * len(self._places)

    def extend(self, documents: Sequence[Document], origin: int) -> None:
        texts: list[bytes] = []
        for document in documents:
            fields = document.fields
            self._fields.append([msgpack.encode(pair) for pair in fields.items()] if fields else ())
            texts += document.title.encode(), labels_of(document).encode() if fields else b""
            self._places += (), ()
            for passage in document.passages:
                texts.append(passage.text.encode())
                place = passage.heading, passage.anchor, passage.page, passage.line
                self._places.append((msgpack.encode(place),) if any(place) else ())
            self._parts.append(len(self._places))
        self._ids += [document.id for document in documents]
        self._links += [document.links for document in documents]
        self._digests += map(digest, documents)
        self._origins += [origin] * len(documents)
        self._waiting += texts
        self._waiting_bytes += sum(map(len, texts))
        if self._waiting_bytes >= BLOCK_BYTES:
            self._close_block()

    def build(self) -> Content:
        self._close_block()
        self._splitter.shutdown(wait=False)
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
            stream=Stream.analyse([block.result() for block in self._blocks]),
        )

    def _close_block(self) -> None:
        block, self._waiting, self._waiting_bytes = Ragged.of_bytes(self._waiting), [], 0
        self._text += block.values.data
        self._text_sizes.append(block.sizes)
        self._blocks.append(self._splitter.submit(Chunks.split, block))
