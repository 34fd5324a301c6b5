"""The parts of a Word, PowerPoint or Excel file that hang on another: notes, comments, charts and objects."""

import posixpath
from collections import deque
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from semplex.corpora.formats.office.archive import Archive, part_name
from semplex.corpora.formats.office.embedded import Embedded
from semplex.corpora.formats.office.flow import Paragraph
from semplex.corpora.formats.office.ooxml import PLAIN, Context, field_links, read_paragraphs
from semplex.corpora.formats.office.xml_tree import parse_xml

FILES = ("aFChunk", "oleObject", "package")
INNER_PARTS = ("drawing", "diagramData", "chart", "chartEx", "chartUserShapes", "slideMaster")
SIDE_PARTS = (
    *INNER_PARTS,
    *(
        "footnotes",
        "endnotes",
        "notesSlide",
        "comments",
        "threadedComment",
        "header",
        "footer",
        "slideLayout",
    ),
    *FILES,
)
CHARTS = ("chart", "chartEx")  # the workbook behind one is not shown
TEMPLATES = ("slideLayout", "slideMaster")
THREAD_COPY = "[Threaded comment]"  # opens the note that Excel writes for its older versions


class Relationships:
    """The parts and web pages that one part refers to. The part "" is the file itself."""

    def __init__(self, archive: Archive, part: str) -> None:
        folder, name = posixpath.split(part)
        self.links: list[str] = []
        self.by_id: dict[str, str] = {}
        self.kinds: dict[str, str] = {}
        for entry in archive.optional_xml(posixpath.join(folder, "_rels", f"{name}.rels")):
            kind, target = entry.get("Type", "").rpartition("/")[2], entry.get("Target", "")
            if kind == "hyperlink":
                self.links.append(target.replace("\\", "/"))
            elif (related := part_name(target, part)) in archive:
                self.by_id[entry.get("Id", "")] = related
                self.kinds[related] = kind

    def parts(self, *kinds: str) -> list[str]:
        """The distinct parts of these kinds, in the order of the kinds."""
        found = [part for part, kind in self.kinds.items() if kind in kinds]
        return sorted(found, key=lambda part: kinds.index(self.kinds[part]))


class SideParts:
    """Reads each part of a file at most once, however many refer to it."""

    def __init__(self, archive: Archive, url: str) -> None:
        self.embedded = Embedded(url)
        self._archive = archive
        self._seen: set[str] = set()

    def paragraphs(self, related: Relationships, context: Context = PLAIN) -> list[Paragraph]:
        """The distinct paragraphs of all that hangs on a part: each section may repeat a header."""
        found: list[Paragraph] = []
        self.embedded.links += related.links
        pending = deque((part, related.kinds[part]) for part in related.parts(*SIDE_PARTS))
        while pending:
            part, kind = pending.popleft()
            if kind in FILES:
                found += self.file(part)
            elif self._is_new(part):
                with self.embedded.part(part):
                    found += self._text(part, kind, context)
                    inner = Relationships(self._archive, part)
                    self.embedded.links += inner.links
                    kinds = INNER_PARTS if kind in CHARTS else INNER_PARTS + FILES
                    pending += [(it, inner.kinds[it]) for it in inner.parts(*kinds)]
        return [Paragraph(text) for text in dict.fromkeys(it.text for it in found)]

    def file(self, part: str) -> list[Paragraph]:
        """The paragraphs of an embedded file."""
        if part and self._is_new(part):
            with self.embedded.part(part):
                return self.embedded.read(part, self._archive.content(part))
        return []

    def add_field_links(self, root: Element) -> None:
        """Notes links written as field codes, which may be split over several runs."""
        codes = [
            it.text or "" if it.tag == "instrText" else f" {it.get('instr', '')} "
            for it in root.iter()
            if it.tag in ("instrText", "fldSimple", "fldChar")
        ]
        self.embedded.links += field_links("".join(codes))

    def _is_new(self, part: str) -> bool:
        is_new = part.lower() not in self._seen
        self._seen.add(part.lower())
        return is_new

    def _text(self, part: str, kind: str, context: Context) -> Iterator[Paragraph]:
        xml = self._archive.content(part)
        if kind in TEMPLATES and not _may_show_text(xml):
            return iter(())
        root = parse_xml(xml)
        self.add_field_links(root)
        if kind in TEMPLATES:  # a slide shows their own shapes, but not the prompts in their placeholders
            for shape in list(root.iter("sp")):
                if shape.find(".//ph") is not None:
                    shape.clear()
        return (it for it in read_paragraphs(root, context) if not it.text.startswith(THREAD_COPY))


def _may_show_text(template: bytes) -> bool:
    """Most layouts and masters have text only in placeholders, and are not worth parsing."""
    shapes = template.split(b"</p:sp>")
    if len(shapes) == 1 or b" descr=" in template:
        return True
    return any(b"<a:t>" in shape and (b"<p:ph" not in shape or b"<a:tbl>" in shape) for shape in shapes)
