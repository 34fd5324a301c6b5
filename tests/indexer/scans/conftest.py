import ctypes
import io
import os
import threading
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw
import pytest
from PIL import Image, ImageDraw, ImageFont

from semplex.corpora.formats.scans.finding import scanner
from semplex.indexer.executors import pages as local_pages
from semplex.search import Engine

WORDS = ["", "glider", "rocket", "balloon", "zeppelin"]
HEIGHT = 100


def picture(word):
    """Its shape tells the word too."""
    image = Image.new("L", (HEIGHT * (2 + WORDS.index(word)), HEIGHT), 255)
    ImageDraw.Draw(image).text((20, 30), word, 0, ImageFont.load_default(30))
    return image


def pdf(pages):
    """A page is a scanned word, or a pair of that (or None) and typed text."""
    document = pdfium.PdfDocument.new()
    for word, typed in (page if isinstance(page, tuple) else (page, "") for page in pages):
        size = picture(word or "").size
        page = document.new_page(*size)
        if word is not None:
            image = pdfium.PdfImage.new(document)
            image.set_bitmap(pdfium.PdfBitmap.from_pil(picture(word)))
            image.set_matrix(pdfium.PdfMatrix().scale(*size))
            page.insert_obj(image)
        if typed:
            text = raw.FPDFPageObj_NewTextObj(document, b"Helvetica", 8)
            letters = ctypes.create_string_buffer(f"{typed}\0".encode("utf-16-le"))
            raw.FPDFText_SetText(text, ctypes.cast(letters, raw.FPDF_WIDESTRING))
            raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 5, 5)
            raw.FPDFPage_InsertObject(page, text)
        page.gen_content()
    document.save(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "project" / "docs").mkdir(parents=True)
    return tmp_path / "project" / "docs"


@pytest.fixture
def index(folder):
    return folder.parent / "index"


@pytest.fixture
def scan(folder):
    """Write a file of these pages."""

    def write(name, *pages):
        if name.endswith(".pdf"):
            (folder / name).write_bytes(pdf(pages))
        else:
            first, *others = map(picture, pages)
            first.save(folder / name, **({"save_all": True, "append_images": others} if others else {}))

    return write


@pytest.fixture
def recognised(monkeypatch):
    """Replaces the networks with a look at the page's shape, and lists the words that were asked for."""
    words, drawing = [], threading.Lock()

    def recognise(name, page):
        path = Path(os.fsdecode(name))
        with drawing:
            image = scanner(path).render(path.read_bytes(), page)
        words.append(word := WORDS[round(image.width / image.height) - 2])
        return word

    monkeypatch.setattr(local_pages, "recognise_isolated", recognise)
    monkeypatch.setattr(local_pages, "_left_running", {})
    return words


@pytest.fixture
def found(index):
    return lambda query, index=index: sorted(
        (hit.id, hit.passage.page) for hit in Engine.open(index).search(f'"{query}"', 99, "keyword").hits
    )
