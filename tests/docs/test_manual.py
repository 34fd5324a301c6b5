"""The manual keeps up with the code, and its pages with one another."""

import re
from importlib import import_module
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [DOCS.parent / "README.md", DOCS.parent / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def links(page):
    return re.findall(
        r"\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)", re.sub(r"`[^`\n]*`", "", page.read_text())
    )


@pytest.mark.parametrize("package", ["semplex.indexer", "semplex.search", "semplex.search.evaluation"])
def test_the_reference_has_every_public_name(package):
    module = import_module(package)
    names = list(module.__all__)
    for kind in {"Engine", "Results", "Hit", "Excerpt", "Candidate"}.intersection(names):
        names += [name for name in vars(getattr(module, kind)) if name[0] != "_"]
    reference = (DOCS / "python.md").read_text()
    assert [name for name in names if not re.search(rf"`(\w+\.)?{name}[`(]", reference)] == []


def test_the_contents_lead_to_every_page():
    assert {name for name, _ in links(DOCS / "README.md")} == {page.name for page in DOCS.glob("*.md")} - {
        "README.md"
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_reaches_its_page_and_heading(page):
    for name, anchor in links(page):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings], name
