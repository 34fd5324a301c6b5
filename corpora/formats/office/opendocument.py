"""What OpenDocument texts, presentations and spreadsheets have in common: paragraphs, frames and forms."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.formats.markup.inline import raised, reading
from semplex.corpora.formats.office.archive import LOCKED, Archive, part_name
from semplex.corpora.formats.office.embedded import Embedded
from semplex.corpora.formats.office.flow import Paragraph, table_row
from semplex.corpora.formats.office.ooxml import is_description
from semplex.corpora.formats.office.properties import office_properties
from semplex.corpora.formats.office.xml_tree import attribute, outermost
from semplex.corpora.passages import Section

SPACES = frozenset({"s", "tab", "line-break"})
INSETS = frozenset(  # hold paragraphs inside a paragraph
    {"note", "annotation", "frame", "custom-shape", "g", "rect", "ellipse", "circle", "caption"}
    | {"line", "connector", "polygon", "polyline", "path", "control"}
)
UNREAD = frozenset({"tracked-changes", "table-of-content", "binary-data", "script"})
DESCRIPTIONS = frozenset({"title", "desc", "footer-decl", "header-decl"})
OBJECTS = frozenset({"object", "object-ole"})
FURNITURE = ("page-number", "date-time")  # the slide's number and the day's date
UNSHOWN_CONTROLS = ("hidden", "password", "property", "list-value")
TITLE_STYLE = "Title"

_BLOCKS = frozenset({"p", "h", "table-row", "frame", "forms", *DESCRIPTIONS, *OBJECTS})


def refuse_locked(archive: Archive) -> None:
    """Raises SemplexError if the manifest says that the parts are encrypted."""
    if archive.optional_xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
        raise SemplexError(LOCKED)


class Content:
    """Reads the parts of one file, and gathers their links."""

    def __init__(self, archive: Archive, url: str) -> None:
        self._archive, self._url = archive, url
        self._embedded = Embedded(url)
        self.links = self._embedded.links
        self._titles, self._raised = {TITLE_STYLE}, set[str]()
        self._objects: set[str] = set()

    def add_styles(self, root: Element) -> None:
        for style in root.iter("style"):
            if style.get("parent-style-name") == TITLE_STYLE:
                self._titles.add(style.get("name", ""))
            if attribute(style, "text-properties", "text-position").startswith(("super", *"123456789")):
                self._raised.add(style.get("name", ""))

    def paragraphs(self, root: Element) -> Iterator[Paragraph]:
        """The paragraphs and table rows under `root`. A note or frame follows the paragraph that holds it."""
        self.links += [  # a relative link starts inside the file, as if that were a folder
            link.get("href", "").removeprefix("../")
            for tag in ("a", "event-listener")
            for link in root.iter(tag)
        ]
        return self._blocks(root)

    def margins(self, styles: Element) -> list[Paragraph]:
        """The distinct paragraphs of headers, footers and master pages, without their prompts."""
        for frame in list(styles.iter("frame")):
            if frame.get("class"):
                frame.clear()
        return [Paragraph(text) for text in dict.fromkeys(it.text for it in self.paragraphs(styles))]

    def document(self, sections: list[Section], shown_title: str = "") -> Document:
        properties = office_properties(self._archive)
        return self._embedded.added_to(properties.document(self._url, sections, (), shown_title))

    def _blocks(self, root: Element) -> Iterator[Paragraph]:
        for element in outermost(root, _BLOCKS, UNREAD):
            if element.tag in ("p", "h"):
                is_heading = element.tag == "h" or element.get("style-name", "") in self._titles
                yield Paragraph(self._text(element), is_heading)
                for inset in outermost(element, INSETS):
                    yield from (Paragraph(it.text) for it in self._blocks(inset))
            elif element.tag == "table-row":
                yield table_row(self._blocks(element))
            elif element.tag == "frame":
                if (role := element.get("class")) not in FURNITURE:
                    yield from (Paragraph(it.text, role == "title") for it in self._blocks(element))
            elif element.tag == "forms":
                yield from map(Paragraph, _form_texts(element))
            elif element.tag in OBJECTS:
                yield from self._object(part_name(element.get("href", ""), ""))
            elif is_description(element.text or ""):
                yield Paragraph(element.text or "")

    def _text(self, element: Element) -> str:
        pieces = [element.text or ""]
        for child in element:
            if child.tag in SPACES:
                pieces.append(" ")
            elif child.tag == "ruby-text":
                pieces.append(reading(self._text(child)))
            elif child.tag not in INSETS and child.tag not in UNREAD:
                text = self._text(child)
                pieces.append(raised(text) if child.get("style-name") in self._raised else text)
            pieces.append(child.tail or "")
        return "".join(pieces)

    def _object(self, name: str) -> list[Paragraph]:
        """An embedded chart or document is a folder of parts, and an OLE object is one part."""
        if name not in self._objects:
            self._objects.add(name)
            with self._embedded.part(name):
                if name in self._archive:
                    return self._embedded.read(name, self._archive.content(name))
                inner = self._archive.optional_xml(f"{name}/content.xml")
                for nested in [it for tag in OBJECTS for it in inner.iter(tag)]:
                    nested.tag = ""
                for title in inner.iter("title"):  # a chart's holds paragraphs
                    title.tag = "" if len(title) else title.tag
                return [Paragraph(it.text) for it in self.paragraphs(inner)]
        return []


def _form_texts(forms: Element) -> Iterator[str]:
    """The labels of a form's controls, and what is typed into them or chosen."""
    for control in forms.iter():
        if control.tag == "option":
            is_chosen = control.get("current-selected", control.get("selected")) == "true"
            yield control.get("label", "") if is_chosen else ""
        elif control.tag == "p":
            yield "".join(control.itertext())
        elif control.tag not in UNSHOWN_CONTROLS and "echo-char" not in control.attrib:
            yield control.get("label") or control.get("current-value") or control.get("value", "")
