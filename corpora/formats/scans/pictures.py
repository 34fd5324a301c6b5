"""PNG, JPEG and TIFF files. Reading one looks only at its headers: its text is for OCR to find."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from math import sqrt

from PIL import Image, ImageOps, UnidentifiedImageError
from PIL import TiffImagePlugin as Tiff
from xxhash import xxh3_64, xxh3_64_intdigest

from semplex.core.errors import SemplexError, TooLargeError
from semplex.corpora.document import Document
from semplex.corpora.formats.scans.scanned import Scan

FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")  # browsers save the last three under these names too
MOST_MEGAPIXELS, MOST_JPEG_MEGAPIXELS = 100, 250  # a JPEG file can be decoded at an eighth of its size
MOST_PAGES = 10_000
ICON, THINNEST = 128, 12  # pixels: the longer side of an icon, and the shorter of a line of text
USEFUL_PIXELS = 24_000_000
SUBFILE_TYPE, THUMBNAIL, ORIENTATION = 254, 1, 274
LOOK = (ORIENTATION, Tiff.PHOTOMETRIC_INTERPRETATION, Tiff.COLORMAP)

Image.MAX_IMAGE_PIXELS = None  # `_check_size` does that for every page, with a message


def read(data: bytes, url: str) -> Document:
    return Document(url)


def find_scans(data: bytes, document: Document) -> tuple[Scan, ...]:
    """Every page that is larger than an icon."""
    with _opened(data) as image:
        if not isinstance(image, Tiff.TiffImageFile):
            return (Scan(0, xxh3_64_intdigest(data)),) if _may_hold_text(image) else ()
        keys = [_tiff_key(image, data) if _may_hold_text(image) else None for _ in _tiff_pages(image)]
    return tuple(Scan(page, key) for page, key in enumerate(keys, len(keys) > 1) if key is not None)


def render(data: bytes, number: int) -> Image.Image:
    """A page as a viewer shows it: upright, opaque, and with square pixels of 8 bits."""
    with _opened(data) as image:
        if isinstance(image, Tiff.TiffImageFile):
            next(page for page in _tiff_pages(image) if page >= number)
        _check_size(image)
        shrink = sqrt(image.width * image.height / USEFUL_PIXELS)
        if shrink > 1:
            image.draft(None, (int(image.width / shrink / 2), int(image.height / shrink / 2)))
        across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
        ImageOps.exif_transpose(image, in_place=True)
        shown = _opaque(_eight_bits(image))
        if down > 0 and 1.5 < across / down < 2.5:  # a fax
            shown = shown.resize((shown.width, round(shown.height * across / down)))
        if (factor := round(sqrt(shown.width * shown.height / USEFUL_PIXELS))) > 1:
            shown = shown.reduce(factor)
        return shown.convert("RGB")


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            yield image
    except SemplexError, MemoryError:
        raise
    except Exception as error:  # each decoder has its own kinds
        cause = "it is no PNG, JPEG or TIFF file" if isinstance(error, UnidentifiedImageError) else error
        raise SemplexError(f"The picture is damaged ({cause}). Open it, and save it again.") from None


def _may_hold_text(image: Image.Image) -> bool:
    _check_size(image)
    return max(image.size) > ICON and min(image.size) >= THINNEST


def _check_size(image: Image.Image) -> None:
    is_scalable = image.format in ("JPEG", "MPO")
    most = MOST_JPEG_MEGAPIXELS if is_scalable else MOST_MEGAPIXELS
    if image.width * image.height > most * 10**6:
        raise TooLargeError(
            f"The picture has {image.width:,} by {image.height:,} pixels, which is over {most} million. "
            "Scale it down, or cut it into parts."
        )


def _tiff_pages(image: Tiff.TiffImageFile) -> Iterator[int]:
    """Turns to each page, and gives its number."""
    numbers = count(1)
    for frame in range(MOST_PAGES + 1):
        try:
            image.seek(frame)
        except EOFError:
            return
        if not (frame and image.tag_v2.get(SUBFILE_TYPE, 0) & THUMBNAIL):
            yield next(numbers)
    raise TooLargeError(f"The file has over {MOST_PAGES:,} pages. Split it into smaller files.")


def _tiff_key(image: Tiff.TiffImageFile, data: bytes) -> int:
    tags = image.tag_v2
    state = xxh3_64(repr([image.size, image.mode, *map(tags.get, LOOK)]).encode())
    starts = tags.get(Tiff.STRIPOFFSETS) or tags.get(Tiff.TILEOFFSETS, ())
    sizes = tags.get(Tiff.STRIPBYTECOUNTS) or tags.get(Tiff.TILEBYTECOUNTS, ())
    if not 0 < sum(sizes) <= len(data):  # it does not say where its pixels are
        starts, sizes = [0], [len(data)]
        state.update(str(image.tell()).encode())
    for start, size in zip(starts, sizes, strict=False):
        state.update(memoryview(data)[start : start + size])
    return state.intdigest()


def _eight_bits(image: Image.Image) -> Image.Image:
    """Pillow would cut deeper greys off at 255. Scanners fill 10, 12 or all 16 bits."""
    if not image.mode.startswith(("I", "F")):
        return image
    deep = image.convert("F")
    darkest, lightest = deep.getextrema()
    assert isinstance(darkest, float)
    assert isinstance(lightest, float)
    factor = 255 / (lightest - darkest or 1)
    return deep.point(lambda grey: grey * factor - darkest * factor).convert("L")


def _opaque(image: Image.Image) -> Image.Image:
    """On white, unless all that it draws is light."""
    if not image.has_transparency_data:
        return image.convert("L" if image.mode in ("1", "L") else "RGB")
    image = image.convert("RGBA")
    alpha = image.getchannel("A")
    greys = image.convert("L").histogram(alpha.point(lambda opacity: 255 * (opacity > 127)))
    page = Image.new("RGB", image.size, "black" if 100 * sum(greys[:176]) < sum(greys) else "white")
    page.paste(image, mask=alpha)
    return page
