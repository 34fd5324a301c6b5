"""The real networks, on small pages."""

import io
import os
import subprocess
import sys

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageDraw, ImageFont

from semplex.corpora.files.fault import Fault
from semplex.corpora.files.worker import read_isolated
from semplex.corpora.formats.scans.worker import recognise_isolated, recognisers

TEXT = "The boiler warranty ends\nin March next year"
NO_SOCKETS = """
import sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and sys.exit(event))
from PIL import Image
from semplex.corpora.formats.scans.recognition import recognise
assert recognise(Image.open(sys.argv[1]).convert("RGB"))
"""


@pytest.fixture(scope="module", autouse=True)
def stop_recognisers():
    yield
    recognisers.stop()


def page(mode="L", paper=255, ink=0):
    image = Image.new(mode, (420, 140), paper)
    ImageDraw.Draw(image).text((20, 30), TEXT, ink, ImageFont.load_default(26), spacing=10)
    return image


def saved(image, format, **options):
    image.save(content := io.BytesIO(), format, **options)
    return content.getvalue()


def orientation(value):
    exif = Image.Exif()
    exif[274] = value
    return exif


FILES = {
    "plain.jpg": lambda: saved(page(), "JPEG"),
    "cmyk.jpg": lambda: saved(page().convert("CMYK"), "JPEG"),
    "exif.jpg": lambda: saved(page().transpose(Image.Transpose.TRANSPOSE), "JPEG", exif=orientation(5)),
    "left.png": lambda: saved(page().rotate(90, expand=True), "PNG"),
    "right.png": lambda: saved(page().rotate(270, expand=True), "PNG"),
    "upside-down.pdf": lambda: saved(page().rotate(180), "PDF"),
    "askew.png": lambda: saved(page().rotate(6, Image.Resampling.BICUBIC, True, fillcolor=255), "PNG"),
    "black-on-nothing.png": lambda: saved(page("RGBA", (0, 0, 0, 0), "black"), "PNG"),
    "white-on-nothing.png": lambda: saved(page("RGBA", (255, 255, 255, 0), "white"), "PNG"),
    "one-bit.tif": lambda: saved(page("1", 1), "TIFF", compression="group4"),
    "sixteen-bit.png": lambda: saved(Image.fromarray(np.asarray(page(), np.uint16) * 200 + 9000), "PNG"),
    "sixteen-bit.tif": lambda: saved(Image.fromarray(np.asarray(page(), np.uint16) * 200 + 9000), "TIFF"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_page_is_read_however_it_is_stored(name):
    content = FILES[name]()
    (scan,) = read_isolated(name.encode(), name, content).scans
    assert recognise_isolated(name.encode(), scan.page, content).split() == TEXT.split()


def test_a_picture_without_writing_has_no_text():
    noise = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
    content = saved(Image.fromarray(noise).resize((640, 480), Image.Resampling.BICUBIC), "JPEG")
    assert recognise_isolated(b"a.jpg", 0, content) == ""


def test_a_picture_that_is_cut_off_is_damaged():
    assert "damaged" in recognise_isolated(b"a.png", 0, saved(page(), "PNG")[:-1000]).reason


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (lambda: b"version https://git-lfs", "damaged"),
        (lambda: b"", "damaged"),
        (lambda: saved(Image.new("1", (11_000, 10_000)), "PNG"), "11,000 by 10,000"),
    ],
)
def test_a_broken_or_huge_picture_is_refused_before_it_is_decoded(content, reason):
    fault = read_isolated(b"a.png", "a", content())
    assert isinstance(fault, Fault)
    assert reason in fault.reason


def test_recognition_makes_no_request_and_leaves_no_trace(tmp_path):
    page().save(tmp_path / "a.png")
    (home := tmp_path / "home").mkdir()
    command = [sys.executable, "-c", NO_SOCKETS, tmp_path / "a.png"]
    run = subprocess.run(command, capture_output=True, cwd=home, env=os.environ | {"HOME": str(home)})
    assert (run.returncode, run.stdout, run.stderr, list(home.iterdir())) == (0, b"", b"", [])


def test_a_pdf_page_that_is_stored_sideways_is_read():
    pdf = pdfium.PdfDocument(saved(page().rotate(90, expand=True), "PDF"))
    pdf[0].set_rotation(90)
    pdf.save(content := io.BytesIO())
    assert recognise_isolated(b"a.pdf", 1, content.getvalue()).split() == TEXT.split()


def test_a_lone_line_of_small_print_is_found_on_a_large_page():
    image = Image.new("L", (2480, 3508), 255)
    ImageDraw.Draw(image).text((900, 3000), "void where prohibited", 0, ImageFont.load_default(28))
    assert recognise_isolated(b"a.png", 0, saved(image, "PNG")) == "void where prohibited"
