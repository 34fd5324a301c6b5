"""The paragraphs of Word, PowerPoint and Excel parts, which are all made of runs."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from semplex.corpora.formats.markup.inline import raised, reading
from semplex.corpora.formats.office.flow import Paragraph, table_row
from semplex.corpora.formats.office.xml_tree import attribute, outermost, texts

UNREAD = frozenset({"Fallback", "del", "moveFrom"})  # second copies and deleted text
SETTINGS = frozenset({"pPr", "rPr", "rPh", "spPr", "tblGrid", "tcPr", "lstStyle", "txStyles", "numRef"})
MARKS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
DESCRIBED = {  # elements, and their attributes that hold alternative text or WordArt
    "docPr": ("title", "descr"),
    "cNvPr": ("title", "descr"),
    "shape": ("alt",),
    "textpath": ("string",),
    "tblCaption": ("val",),
    "tblDescription": ("val",),
}
LABELS = frozenset({"strCache", "strLit", "multiLvlStrCache"})  # of a chart
TITLES = ("title", "ctrTitle")
BODY_LEVEL = "9"  # the outline level of text that is no heading

_SKIPPED = UNREAD | SETTINGS
_BLOCKS = frozenset({"p", "text", "tr", "sp", "altChunk", *DESCRIBED, *LABELS})
_LINK_FIELD = re.compile(r'HYPERLINK\s*\(?\s*(?:"([^"]+)"|((?:https?|mailto):[^\s"]+))')
_FILE_NAME = re.compile(r".*\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg)", re.IGNORECASE)


class Context(NamedTuple):
    """What a part's paragraphs refer to."""

    heading_styles: Container[str] = ()
    raised_styles: Container[str] = ()
    chunk: Callable[[str], Iterable[Paragraph]] = lambda _: ()  # by the id of its relationship


PLAIN = Context()


def read_paragraphs(root: Element, context: Context = PLAIN) -> Iterator[Paragraph]:
    """The paragraphs and table rows under `root`. A text box or picture follows its paragraph."""
    for element in outermost(root, _BLOCKS, _SKIPPED):
        if element.tag in ("p", "text"):  # the second is a comment on a cell or slide
            insets: list[Paragraph] = []
            text = run_text(element, context, insets)
            yield Paragraph((element.text or "") + text, _is_heading(element, context))
            if insets:
                yield from dict.fromkeys(insets)
        elif element.tag == "tr":
            yield table_row(read_paragraphs(element, context))
        elif element.tag == "sp":
            yield from _shape(element)
        elif element.tag == "altChunk":
            yield from context.chunk(element.get("r:id", ""))
        elif element.tag in LABELS:
            yield Paragraph(" ".join(texts(element, "v")))
        else:
            yield from _descriptions(element)


def run_text(parent: Element, context: Context, insets: list[Paragraph]) -> str:
    """The text of the runs under `parent`, with its marks. What stands beside it goes to `insets`."""
    pieces = []
    for child in parent:
        tag = child.tag
        if tag == "t":
            pieces.append(child.text or "")
        elif tag in _SKIPPED:
            continue
        elif tag == "r":
            text = run_text(child, context, insets)
            pieces.append(raised(text) if text and is_raised(child, context.raised_styles) else text)
        elif tag in MARKS:
            pieces.append(MARKS[tag])
        elif tag == "rt":
            pieces.append(reading(run_text(child, context, insets)))
        elif tag == "txbxContent":
            insets += read_paragraphs(child, context)
        elif tag == "ddList":
            pieces.append(f" {_chosen(child)} ")
        elif tag == "symEx":  # an emoji
            pieces.append(chr(int(child.get("char", "20"), 16)))
        else:
            if tag in DESCRIBED:
                insets += _descriptions(child)
            pieces.append(run_text(child, context, insets))
    return "".join(pieces)


def is_raised(run: Element, styles: Container[str] = ()) -> bool:
    """Whether a run or a character style is a superscript."""
    settings = run.find("rPr")
    if settings is None:
        return False
    if (alignment := settings.find("vertAlign")) is not None:
        return alignment.get("val") == "superscript"
    return settings.get("baseline", "0")[:1] not in "0-" or attribute(settings, "rStyle", "val") in styles


def field_links(codes: str) -> list[str]:
    """The targets of the links among a word processor's field codes, or a sheet's formulas."""
    return [quoted or bare for quoted, bare in _LINK_FIELD.findall(codes)]


def is_description(text: str) -> bool:
    """Programs fill in the name of a picture's file."""
    return bool(text) and not _FILE_NAME.fullmatch(text)


def _is_heading(paragraph: Element, context: Context) -> bool:
    settings = paragraph.find("pPr")
    if settings is None:
        return False
    level = attribute(settings, "outlineLvl", "val")
    return level != BODY_LEVEL if level else attribute(settings, "pStyle", "val") in context.heading_styles


def _shape(shape: Element) -> Iterator[Paragraph]:
    """A slide's title is a heading. Its number and the day's date are not read."""
    role = attribute(shape, ".//ph", "type")
    if role in TITLES:
        yield from (Paragraph(run_text(it, PLAIN, []), is_heading=True) for it in shape.iter("p"))
    elif role != "sldNum" and (role != "dt" or shape.find(".//fld") is None):
        yield from read_paragraphs(shape)


def _descriptions(element: Element) -> list[Paragraph]:
    return [
        Paragraph(text) for name in DESCRIBED[element.tag] if is_description(text := element.get(name, ""))
    ]


def _chosen(menu: Element) -> str:
    """The entry that a form's drop-down list shows."""
    place = attribute(menu, "result", "val") or attribute(menu, "default", "val") or "0"
    entries = {str(number): entry.get("val", "") for number, entry in enumerate(menu.iter("listEntry"))}
    return entries.get(place, "")
