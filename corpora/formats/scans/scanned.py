"""A file with pages that need OCR, and the document that it makes with their text."""

from collections import defaultdict
from collections.abc import Mapping
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from semplex.corpora.document import Document
from semplex.corpora.formats.pdf.words import Hyphens
from semplex.corpora.passages import Section, split_sections


class Scan(Struct, frozen=True, array_like=True, gc=False):
    """A page that may show text and stores none."""

    page: int  # from 1; 0 in a picture that has only one
    key: int  # a hash of what it shows, wherever it is


class Scanned(Struct, frozen=True, array_like=True):
    document: Document  # with the text that the file stores, if any
    scans: tuple[Scan, ...]
    is_picture: bool  # so it is no fault if it has no text

    def with_transcripts(self, transcripts: Mapping[int, str]) -> Document:
        """`transcripts` has a paragraph a line, by key. Scans that it lacks are left out."""
        typed, on_page = self.document.passages, defaultdict[int, str](str)
        for passage in typed:
            on_page[passage.page] += _letters(passage.text)
        hyphens = Hyphens([*transcripts.values(), *(passage.text for passage in typed)])
        sections = []
        for scan in self.scans:
            paragraphs = transcripts.get(scan.key, "").splitlines()
            new = [hyphens.mend(one) for one in paragraphs if _letters(one) not in on_page[scan.page]]
            sections.append(Section(new, page=scan.page))
        passages = sorted((*typed, *split_sections(sections)), key=attrgetter("page"))
        return replace(self.document, passages=tuple(passages))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
