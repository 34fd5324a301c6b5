import io
import struct
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from semplex.corpora.reading import read_document

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


class Files:
    """Makes files from their parts, and reads them."""

    namespace = f'xmlns:r="{OFFICE}"'

    def __init__(self, folder):
        self._folder = folder

    def read(self, name, content):
        content = self.zipped(content) if isinstance(content, dict) else content
        return read_document(
            self._folder / name, name, content.encode() if isinstance(content, str) else content
        )

    def paragraphs(self, name, content):
        return [it for passage in self.read(name, content).passages for it in passage.text.split("\n\n")]

    @staticmethod
    def zipped(parts):
        buffer = io.BytesIO()
        with ZipFile(buffer, "w", ZIP_DEFLATED) as file:
            for part, text in parts.items():
                file.writestr(part, text)
        return buffer.getvalue()

    @staticmethod
    def related(*entries):
        lines = (f'<Relationship Id="{to}" Type="{OFFICE}/{kind}" Target="{to}"/>' for kind, to in entries)
        return f"<Relationships>{''.join(lines)}</Relationships>"

    def word(self, body, **parts):
        """Each keyword is a kind of part, with its name and content."""
        return {
            "_rels/.rels": self.related(("officeDocument", "d.xml")),
            "d.xml": f"<document {self.namespace}><body>{body}</body></document>",
            "_rels/d.xml.rels": self.related(*((kind, name) for kind, (name, _) in parts.items())),
        } | dict(parts.values())

    @staticmethod
    def compound(name, stream):
        """A compound file of one stream, laid out as [MS-CFB] says: the table, the directory, the data."""

        def entry(label, kind, child, start, size):
            label = f"{label}\0".encode("utf-16-le")
            return struct.pack("<64sHBB3I36xIQ", label, len(label), kind, 1, FREE, FREE, child, start, size)

        sectors = max(8, len(stream) // 512 + 1)
        header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
            "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, END, 0, END, 0, 0
        )
        table = struct.pack(f"<{sectors + 2}I", 0xFFFFFFFD, END, *range(3, sectors + 2), END)
        directory = entry("Root Entry", 5, 1, END, 0) + entry(name, 2, FREE, 2, sectors * 512)
        start = header.ljust(512, b"\xff") + table.ljust(512, b"\xff") + directory.ljust(512, b"\0")
        return start + stream.ljust(sectors * 512, b"\0")


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)
