"""Jupyter notebooks: their prose, code and printed results."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.markup.html import html_text
from semplex.corpora.formats.markup.markdown import markdown_document
from semplex.corpora.passages import without_colours

type Lines = str | list[str] | None
# Other metadata is for programs.
STATED = ("title", "authors", "author", "date", "keywords", "tags", "description", "subject", "aliases")

_PLACEHOLDER = re.compile(r"<[\w.]+(?: object)?(?: at 0x\w+)?>|")  # printed for what is shown in another form


class _Data(msgspec.Struct):
    text: Lines = msgspec.field(name="text/plain", default=None)
    markdown: Lines = msgspec.field(name="text/markdown", default=None)
    html: Lines = msgspec.field(name="text/html", default=None)
    latex: Lines = msgspec.field(name="text/latex", default=None)


class _Output(msgspec.Struct):
    text: Lines = None
    data: _Data | None = None
    traceback: list[str] | None = None


class _Cell(msgspec.Struct):
    cell_type: str
    source: Lines = None
    outputs: list[_Output] | None = None


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: dict[str, Any] | None = None


def read(data: bytes, url: str) -> Document:
    try:
        notebook = msgspec.json.decode(decode(data), type=_Notebook)
    except (ValueError, RecursionError) as error:
        raise SemplexError(f"This is no version 4 notebook ({error}). Save it again in Jupyter.") from None
    metadata = {key: value for key, value in (notebook.metadata or {}).items() if key in STATED}
    text = "\n\n".join(part for cell in notebook.cells for part in _markdown(cell))
    return markdown_document(text, metadata, url)


def _markdown(cell: _Cell) -> Iterator[str]:
    source = "".join(cell.source or "")
    yield source if cell.cell_type == "markdown" else _fenced(source)
    for output in cell.outputs or ():
        if output.data and output.data.markdown:
            yield "".join(output.data.markdown)
        else:
            yield _fenced(without_colours(_printed(output)))


def _printed(output: _Output) -> str:
    if not (data := output.data):
        return "".join(output.text or "") or "\n".join(output.traceback or ())
    text = "".join(data.text or "")
    if data.html and (shown := html_text("".join(data.html))):  # the plain form of a table is cut short
        return shown
    return "".join(data.latex or "") if _PLACEHOLDER.fullmatch(text) else text


def _fenced(code: str) -> str:
    fence = "```" + max(re.findall("`+", code), default="")
    return f"{fence}\n{code}\n{fence}"
