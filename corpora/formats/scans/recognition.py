"""From a picture of a page to its paragraphs: look for lines, turn the page upright, read, and order."""

import re
from math import sqrt

import numpy as np
from PIL.Image import Image, Resampling, Transpose

from semplex.core.kernel import Array
from semplex.corpora.formats.scans.layout import Piece, paragraphs
from semplex.corpora.formats.scans.models import detect, read_line

# The pixels in which lines are looked for. A million take the detector about 0.8 s.
GLANCE = 310_000  # still shows the small print of a book's page; at 170,000 it finds 3 lines of 110
LOOK, SECOND_LOOK, CLOSE_LOOK = 1_200_000, 3_600_000, 12_000_000
BAND, OVERLAP = 2_400_000, 96  # a larger picture is searched in bands that share so many rows
PAGE_SHAPE = 1.5  # a longer picture, such as a receipt, counts as several pages
THIN, CLEAR = 12, 18  # pixels: a line that needs a closer look, and what that makes of it
FEW_LINES = 8  # so many may be only a fence or a roof
FLAT_GREYS, FLAT_SHARE = 12, 0.6  # paper and screens have so much of one shade
FAINTEST_INK, MARGIN = 16, 64  # greys from the paper's, and pixels around the ink
TALL = 1.5  # times its width: a line that runs up or down
SAMPLE = 4  # lines that tell which way is up
LEGIBLE, SURE, UPRIGHT = 0.6, 0.85, 0.96  # confidences. Print has 0.99, and upside down 0.7 to 0.9

_WORD = re.compile(r"[^\W_]{3}|[\u3040-\u9fff]{2}")


def recognise(picture: Image) -> list[str]:
    """Nothing, unless some word on it is sure: leaves and bricks also look like letters."""
    if not (page := _worth_reading(picture)):
        return []
    is_paper, lines = page is not picture, _find_lines(page, LOOK)
    widths, heights = _sizes(lines)
    if heights[heights > TALL * widths].sum() > widths[widths > TALL * heights].sum():
        page = page.transpose(Transpose.ROTATE_90)
        lines = _find_lines(page, LOOK)
    if not len(lines):
        return []
    thickness = np.quantile(np.minimum(*_sizes(lines)), 0.25) * _scale(page, LOOK)
    pixels = np.asarray(page)
    if thickness < THIN and _scale(page, LOOK) < 1 and (is_paper or len(lines) > FEW_LINES):
        closer = LOOK * (CLEAR / thickness) ** 2
        lines = _find_lines(page, closer if len(lines) > FEW_LINES else min(closer, SECOND_LOOK))
    if _is_upside_down(pixels, lines):
        pixels, lines = np.rot90(pixels, 2).copy(), np.roll(page.size - lines, 2, axis=1)
    readings = [_read(pixels, corners) for corners in lines]
    if not any(confidence >= SURE and _WORD.search(text) for text, confidence in readings):
        return []
    placed = zip(readings, _straightened(lines), *_sizes(lines), strict=True)
    return paragraphs(
        [
            Piece(text, corners[:, 0].min(), corners[:, 0].max(), corners[:, 1].mean(), min(width, height))
            for (text, confidence), corners, width, height in placed
            if text and confidence >= LEGIBLE
        ]
    )


def _worth_reading(page: Image) -> Image | None:
    """The cheap test. It gives the inked part of paper, and a photograph if a glance shows writing."""
    factor = max(int(1 / _scale(page, LOOK)), 1)
    greys = page.reduce(factor).convert("L")
    shades = np.convolve(greys.histogram(), np.ones(FLAT_GREYS), "same")
    if shades.max() < FLAT_SHARE * greys.width * greys.height:
        return page if _shows_writing(page) else None
    paper = int(shades.argmax())
    if not (ink := greys.point([abs(grey - paper) > FAINTEST_INK for grey in range(256)]).getbbox()):
        return None
    left, top, right, bottom = (np.multiply(ink, factor) + MARGIN * np.array([-1, -1, 1, 1])).tolist()
    return page.crop((max(left, 0), max(top, 0), min(right, page.width), min(bottom, page.height)))


def _shows_writing(photograph: Image) -> bool:
    lines = _find_lines(photograph, GLANCE)
    if not 0 < len(lines) <= FEW_LINES:
        return bool(len(lines))
    pixels = np.asarray(photograph)
    readings = (read_line(pixels, corners, is_turned) for is_turned in (False, True) for corners in lines)
    return any(confidence >= LEGIBLE and _WORD.search(text) for text, confidence in readings)


def _scale(page: Image, pixels: float) -> float:
    pages = max(max(page.size) / min(page.size) / PAGE_SHAPE, 1)
    return min(sqrt(min(pixels * pages, CLOSE_LOOK) / (page.width * page.height)), 1)


def _find_lines(page: Image, pixels: float) -> Array:
    """As `detect` gives them, from a copy of about so many pixels."""
    size = [max(round(side * _scale(page, pixels) / 32), 1) * 32 for side in page.size]  # the network's unit
    small = np.asarray(page.resize((size[0], size[1]), Resampling.BICUBIC, reducing_gap=2))
    rows, found = max(BAND // size[0] // 32 * 32, OVERLAP), []
    for start in range(0, size[1], rows):
        top = max(start - OVERLAP, 0)
        lines = detect(small[top : start + rows + OVERLAP]) + np.array([0, top])
        middles = lines[..., 1].mean(axis=1)
        found.append(lines[(start <= middles) & (middles < start + rows)])
    return np.asarray(np.concatenate(found) * np.divide(page.size, size))


def _sizes(lines: Array) -> tuple[Array, Array]:
    """Widths and heights."""
    return np.hypot(*(lines[:, 1] - lines[:, 0]).T), np.hypot(*(lines[:, 3] - lines[:, 0]).T)


def _is_upside_down(pixels: Array, lines: Array) -> bool:
    longest = lines[np.argsort(-_sizes(lines)[0])[:SAMPLE]]
    upright = sum(read_line(pixels, corners)[1] for corners in longest)
    if upright >= UPRIGHT * len(longest):
        return False
    return sum(read_line(pixels, corners, is_upside_down=True)[1] for corners in longest) > upright


def _read(pixels: Array, corners: Array) -> tuple[str, float]:
    """A doubtful line may run against the others, as along a chart's axis."""
    reading = read_line(pixels, corners)
    if reading[1] >= SURE:
        return reading
    turned = read_line(pixels, corners, is_upside_down=True)
    return turned if turned[1] >= UPRIGHT else reading


def _straightened(lines: Array) -> Array:
    """The corners, had the page lain straight on the glass."""
    widths = _sizes(lines)[0]
    across, down = (lines[:, 1] - lines[:, 0])[widths >= np.median(widths)].T
    angle = np.median(np.arctan2(down, across))
    return np.asarray(lines @ np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]))
