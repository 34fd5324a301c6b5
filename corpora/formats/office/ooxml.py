"""What Word and PowerPoint files have in common: related parts, and paragraphs made of runs."""

import posixpath
from collections.abc import Container, Iterator
from xml.etree.ElementTree import Element

from semplex.corpora.formats.office.archive import Archive, damaged, part_name
from semplex.corpora.formats.office.flow import Paragraph, table_row
from semplex.corpora.formats.office.xml_tree import attribute, outermost

UNREAD = frozenset({"Fallback", "del", "moveFrom", "rt"})  # second copies, deleted text, phonetic guides
MARKS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
BODY_LEVEL = "9"  # the outline level of text that is no heading
_IN_PARAGRAPH = frozenset({"t", "txbxContent", *MARKS})


class Relationships:
    """The parts and web pages that one part refers to. The part "" is the file itself."""

    def __init__(self, archive: Archive, part: str) -> None:
        folder, name = posixpath.split(part)
        self.links: list[str] = []
        self.by_id: dict[str, str] = {}
        self._kinds: dict[str, str] = {}
        for entry in archive.optional_xml(posixpath.join(folder, "_rels", f"{name}.rels")):
            kind, target = entry.get("Type", "").rpartition("/")[2], entry.get("Target", "")
            if kind == "hyperlink":
                self.links.append(target.replace("\\", "/"))
            elif (related := part_name(target, part)) in archive:
                self.by_id[entry.get("Id", "")] = related
                self._kinds[related] = kind

    def parts(self, *kinds: str) -> list[str]:
        """The distinct parts of these kinds, in the order of the kinds."""
        return [part for kind in kinds for part, its_kind in self._kinds.items() if its_kind == kind]


def main_part(archive: Archive, root_tag: str) -> tuple[str, Element]:
    """The name and content of the part that holds the document."""
    for name in Relationships(archive, "").parts("officeDocument"):
        if (root := archive.xml(name)).tag == root_tag:
            return name, root
    raise damaged(f"it holds no {root_tag}")


def read_paragraphs(root: Element, heading_styles: Container[str] = ()) -> Iterator[Paragraph]:
    """The paragraphs and table rows under `root`. A text box follows the paragraph that holds it."""
    for element in outermost(root, ("p", "tr"), UNREAD):
        if element.tag == "tr":
            yield table_row(read_paragraphs(element))
            continue
        pieces = list(outermost(element, _IN_PARAGRAPH, UNREAD))
        text = "".join(MARKS.get(piece.tag) or piece.text or "" for piece in pieces)
        level = attribute(element, "pPr/outlineLvl", "val")
        style = attribute(element, "pPr/pStyle", "val")
        yield Paragraph(text, level != BODY_LEVEL if level else style in heading_styles)
        for piece in pieces:
            if piece.tag == "txbxContent":
                yield from read_paragraphs(piece)
