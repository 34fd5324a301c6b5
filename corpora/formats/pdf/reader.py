"""PDF files that have a text layer."""

import re
from collections.abc import Iterator
from itertools import takewhile
from statistics import median

from semplex.corpora.document import Document
from semplex.corpora.formats.markup.blocks import LONGEST_HEADING
from semplex.corpora.formats.office.embedded import Embedded
from semplex.corpora.formats.office.flow import Paragraph, group_paragraphs
from semplex.corpora.formats.office.properties import Properties
from semplex.corpora.formats.pdf.content import Page, read_content
from semplex.corpora.formats.pdf.lines import OTHER_SIZE, Line, heading_key, join_lines
from semplex.corpora.formats.pdf.words import HYPHEN, Hyphens
from semplex.corpora.passages import Section

SHORTEST_TITLE = 4  # characters; anything shorter in large type is an initial or a number

_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]+")
_REFERENCES = re.compile(r"(?:\d+\.? )?(?:references|bibliography)", re.IGNORECASE)


def read(data: bytes, url: str) -> Document:
    pages, metadata = read_content(data)
    hyphens = Hyphens(line.text for page in pages for line in page.lines)
    paragraphs = [_paragraphs(page, hyphens) for page in pages]
    date = "-".join(match.groups()) if (match := _DATE.match(metadata["CreationDate"])) else ""
    doi = _own_doi(metadata, pages[0])
    properties = Properties(
        metadata["Title"], metadata["Author"], date, metadata["Keywords"], doi, subject=metadata["Subject"]
    )
    links = (link for page in pages for link in page.links)
    embedded = Embedded(url)
    sections = list(_sections(pages, paragraphs))
    for number, page in enumerate(pages, 1):
        for name, content in page.files:
            sections += group_paragraphs([Paragraph(name, True), *embedded.read(name, content)], number)
    return embedded.added_to(properties.document(url, sections, links, _largest(paragraphs[0], pages[0])))


def _paragraphs(page: Page, hyphens: Hyphens) -> list[Line]:
    joined = join_lines(page.lines, set(_headings(page)))
    return [paragraph._replace(text=hyphens.mend(paragraph.text)) for paragraph in joined]


def _headings(page: Page) -> dict[str, str]:
    return {key: heading[:LONGEST_HEADING] for heading in page.headings if (key := heading_key(heading))}


def _sections(pages: list[Page], paragraphs: list[list[Line]]) -> Iterator[Section]:
    """A heading holds from where it is printed or, if none of a page's is found, from the top of the page."""
    heading = ""
    for number, (page, printed) in enumerate(zip(pages, paragraphs, strict=True), 1):
        headings = _headings(page)
        starts = [headings.pop(heading_key(it.text), "") if headings else "" for it in printed]
        if headings and not any(starts):
            heading = next(iter(headings.values()))
        section = Section([], heading, page=number)
        for paragraph, start in zip(printed, starts, strict=True):
            if start:
                yield section
                heading = start
                section = Section([], heading, page=number)
            section.paragraphs.append(paragraph.text)
        section.paragraphs.extend(page.notes)
        yield section


def _largest(paragraphs: list[Line], page: Page) -> str:
    """The paragraph in the largest type, if it stands out from the page and is as short as a title."""
    candidates = [it for it in paragraphs if SHORTEST_TITLE <= len(it.text) <= LONGEST_HEADING]
    if not candidates:
        return ""
    largest = max(candidates, key=lambda paragraph: paragraph.height)
    return largest.text if largest.height > OTHER_SIZE * median(it.height for it in page.lines) else ""


def _own_doi(metadata: dict[str, str], first_page: Page) -> str:
    """The DOI in the metadata, or else the only one on the first page that is not among the references."""
    lines = takewhile(lambda line: not _REFERENCES.fullmatch(line.text), first_page.lines)
    for text in (" ".join(metadata.values()), " ".join(line.text for line in lines)):
        dois = {doi.rstrip(".,;)]") for doi in _DOI.findall(text.replace(f"{HYPHEN} ", "-"))}
        if len(dois) == 1:
            return str(dois.pop())
    return ""
