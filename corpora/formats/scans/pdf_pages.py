"""Tells which pages of a PDF are scans, and draws them. For processes with one thread, as PDFium demands."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from math import sqrt
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from xxhash import xxh3_64

from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import damaged
from semplex.corpora.formats.scans.scanned import Scan

if TYPE_CHECKING:
    from PIL.Image import Image

PAGE_NUMBER, STAMP = 100, 600  # the most characters of each
# A page with at most so many characters is a scan if pictures cover this share of it.
LEAST_COVER = ((0, 0.02), (PAGE_NUMBER, 0.15), (STAMP, 0.5))
ANNOTATED = 1500  # characters of a stamp together with comments. A page with more is not looked at
OUTLINED_SEGMENTS = 200  # from which a drawing on a page without text may be letters
LAYERED = 1.1  # the cover from which pictures lie on top of each other
BLANK_BYTES, SAMPLE_BYTES = 4_000, 64_000  # the start of a picture that packs so well may show nothing
DPI, LEAST_PIXELS, MOST_PIXELS, KEY_PIXELS = 250, 2_000_000, 24_000_000, 1_000_000

# Of 300 pixels or more. A picture's dictionary is never compressed, unless the picture is inline.
_WIDE_PICTURE = re.compile(rb"/Width\s+(?:[3-9]\d\d|\d{4}|\d+\s+\d+\s+R)")


def find_scans(data: bytes, document: Document) -> tuple[Scan, ...]:
    """Only pages on which the `document` has little text are parsed again."""
    characters = Counter[int]()
    for passage in document.passages:
        characters[passage.page] += len(passage.text)
    most = ANNOTATED if _WIDE_PICTURE.search(data) else PAGE_NUMBER
    scans = []
    with _opened(data) as pdf:
        for number in range(1, len(pdf) + 1):
            if characters[number] <= most:
                with closing(pdf[number - 1]) as page:
                    if (drawing := _Drawing(page)).is_scan():
                        scans.append(Scan(number, drawing.key()))
    return tuple(scans)


def render(data: bytes, number: int) -> Image:
    """The page as a reader sees it, less its annotations and the text that it stores."""
    with _opened(data) as pdf, closing(pdf[number - 1]) as page:
        drawing = _Drawing(page)
        pixels = min(max(drawing.area * (DPI / 72) ** 2, LEAST_PIXELS), MOST_PIXELS)
        image: Image = drawing.render(pixels).to_pil().convert("RGB")
        return image


@contextmanager
def _opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with closing(pdfium.PdfDocument(data)) as pdf:
            yield pdf
    except pdfium.PdfiumError as error:
        raise damaged(str(error).rstrip(".")) from None


class _Drawing:
    """What a page draws."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page, self.area = page, max(page.get_width() * page.get_height(), 1)
        self._texts: list[pdfium.PdfObject] = []
        self._pictures: list[pdfium.PdfImage] = []
        self._shapes: list[pdfium.PdfObject] = []
        self._cover = 0.0
        forms: list[pdfium.PdfMatrix] = []
        for part in page.get_objects():
            del forms[part.level :]
            if part.type == raw.FPDF_PAGEOBJ_TEXT:
                self._texts.append(part)
            elif part.type == raw.FPDF_PAGEOBJ_FORM:
                forms.append(part.get_matrix())
            elif part.type == raw.FPDF_PAGEOBJ_IMAGE:
                self._pictures.append(part)
                share = 1 / self.area
                for matrix in (*forms, part.get_matrix()):
                    share *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
                self._cover += share
            else:
                self._shapes.append(part)

    def is_scan(self) -> bool:
        characters = self._characters()
        if not characters:
            segments = sum(max(raw.FPDFPath_CountSegments(shape), 0) for shape in self._shapes)
            if segments >= OUTLINED_SEGMENTS:
                return True
        elif any(
            raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
            for text in self._texts
        ) and (characters > PAGE_NUMBER):
            return False  # it has been through OCR
        return any(characters <= most and self._cover >= least for most, least in LEAST_COVER)

    def key(self) -> int:
        """From the pictures as they are stored, since decoding them takes a hundred times as long.

        PDFium does not give a picture's mask. Where that may hold the text, the page is drawn after all.
        """
        state, packed = xxh3_64(), 0
        for picture in self._pictures:
            stored = bytes(picture.get_data())
            state.update(stored)
            if packed < BLANK_BYTES:
                packed += len(zlib.compress(stored[:SAMPLE_BYTES], 1))
        places = [self._page.get_bbox(), *(picture.get_matrix().get() for picture in self._pictures)]
        places += [shape.get_bounds() for shape in self._shapes]
        state.update(repr([self._page.get_rotation(), *(round(at) for one in places for at in one)]).encode())
        if packed < BLANK_BYTES or self._cover > LAYERED:
            state.update(bytes(self.render(KEY_PIXELS).buffer))
        return state.intdigest()

    def render(self, pixels: float) -> pdfium.PdfBitmap:
        for text in self._texts:
            raw.FPDFPageObj_SetIsActive(text, False)
        return self._page.render(sqrt(pixels / self.area), draw_annots=False, may_draw_forms=False)

    def _characters(self) -> int:
        if not self._texts:
            return 0
        with closing(self._page.get_textpage()) as characters:
            return len(characters.get_text_range(errors="replace").strip())
