"""An RTF document, with its text boxes, notes, comments, headers and objects, and without deleted text."""

import re
import struct

from semplex.corpora.document import Document
from semplex.corpora.formats.markup.inline import reading
from semplex.corpora.formats.office.archive import OLE_SIGNATURE, damaged
from semplex.corpora.formats.office.embedded import Embedded
from semplex.corpora.formats.office.flow import Paragraph, group_paragraphs, opening_heading
from semplex.corpora.formats.office.ooxml import field_links, is_description
from semplex.corpora.formats.office.properties import Properties
from semplex.corpora.formats.office.richtext import words
from semplex.corpora.formats.office.richtext.parser import Flow, Parser

_RUBY = re.compile(r"\\s\\up ?\d+\(([^()]*)\)[,;]([^()]*)\)")  # Word writes it as an equation field


def read(data: bytes, url: str) -> Document:
    if (start := data.find(b"{\\rtf")) < 0:
        raise damaged("it does not start as RTF does")
    found = _Destinations(url)
    body = found.parser.parse(data[start:].decode("latin-1"))
    sections = group_paragraphs(body) + group_paragraphs(dict.fromkeys(found.margins))
    return found.embedded.added_to(found.properties().document(url, sections, (), opening_heading(sections)))


class _Destinations:
    """Takes what the parser finds outside the body."""

    def __init__(self, url: str) -> None:
        self.parser = Parser(self._finish)
        self.embedded = Embedded(url)
        self.margins: list[Paragraph] = []
        self._stated: dict[str, str] = {}
        self._entries: list[str] = []

    def properties(self) -> Properties:
        numbers = self.parser.numbers
        date = "-".join(str(numbers[unit]) for unit in ("yr", "mo", "dy") if unit in numbers)
        title, author, keywords, subject, description = (
            self._stated.get(name, "") for name in ("title", "author", "keywords", "subject", "doccomm")
        )
        return Properties(title, author, date, keywords, subject=subject, description=description)

    def _finish(self, flow: Flow, outer: Flow) -> None:
        if flow.name in words.INSETS:
            place = self.margins if flow.name in words.MARGINS else outer.insets
            place.extend(Paragraph(it.text) for it in flow.paragraphs)
            return
        text = " ".join(it.text for it in flow.paragraphs).strip()
        if flow.name == "fldinst":
            outer.pieces.append(self._field(text))
        elif flow.name == "ffl":
            self._entries.append(text)
        elif flow.name == "objdata":
            outer.insets += self._object(text)
        elif flow.name != "sv":
            self._stated[flow.name] = text
        elif self._stated.get("sn") in words.SHOWN_PROPERTIES and is_description(text):
            outer.insets.append(Paragraph(text))

    def _field(self, code: str) -> str:
        """What a field shows that is not stored as its result."""
        self.embedded.links += field_links(code)
        entries, self._entries = self._entries, []
        if entries:
            chosen = self.parser.numbers.pop("ffres", 0)
            return f" {entries[chosen if 0 <= chosen < len(entries) else 0]} "
        return ruby[2] + reading(ruby[1]) if (ruby := _RUBY.search(code)) else ""

    def _object(self, digits: str) -> list[Paragraph]:
        """An OLE 1 object: a version, a kind, three names and the data, the last four after their lengths."""
        from semplex.corpora.formats.office.compound import packaged_file

        with self.embedded.part("object"):
            data, start = bytes.fromhex(digits), 8
            for _ in range(3):
                start += 4 + struct.unpack_from("<I", data, start)[0]
            native = data[start + 4 : start + 4 + struct.unpack_from("<I", data, start)[0]]
            files = [("object", native)] if native.startswith(OLE_SIGNATURE) else packaged_file(native)
            return [paragraph for file in files for paragraph in self.embedded.read(*file, is_labelled=True)]
        return []
