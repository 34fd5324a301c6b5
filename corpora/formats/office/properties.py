"""The title and fields that a program stores in a file, without the placeholders that it fills in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import Archive
from semplex.corpora.formats.office.xml_tree import texts
from semplex.corpora.metadata.fields import normalise_fields
from semplex.corpora.metadata.links import absolute_links
from semplex.corpora.passages import Section, split_sections

_PLACEHOLDER_TITLE = re.compile(
    r"(untitled|unknown|no title|title|(word )?document|(powerpoint )?presentation|slide|book)[ -]?\d*"
    r"|microsoft (word|powerpoint) - .*|.*\.(docx?|pptx?|xlsx?|od[tps]|rtf|pdf|dvi|tex|e?ps|tiff?|indd|qxd)",
    re.IGNORECASE,
)
_PLACEHOLDER_DESCRIPTION = re.compile(r"(generated|created) (by|with|using) \S+", re.IGNORECASE)
PLACEHOLDER_AUTHORS = frozenset(
    {"unknown", "user", "admin", "administrator", "owner", "author", "microsoft office user", "windows user"}
    | {"python-docx", "openpyxl"}
)


@dataclass(frozen=True)
class Properties:
    """Metadata as a file states it. Semicolons separate authors, and keywords."""

    title: str = ""
    author: str = ""
    date: str = ""
    keywords: str = ""
    doi: str = ""
    subject: str = ""
    description: str = ""
    aliases: str = ""

    def document(
        self, url: str, sections: Iterable[Section], targets: Iterable[str] = (), shown_title: str = ""
    ) -> Document:
        """The document with these properties. `shown_title`, from the text, stands in for a missing title."""
        title = "" if _PLACEHOLDER_TITLE.fullmatch(self.title) else self.title
        author = "" if self.author.lower() in PLACEHOLDER_AUTHORS else self.author
        fields = {"author": author, "date": self.date, "keywords": self.keywords, "doi": self.doi}
        fields |= {"subject": self.subject, "aliases": self.aliases}
        fields["description"] = (
            "" if _PLACEHOLDER_DESCRIPTION.fullmatch(self.description) else self.description
        )
        passages = split_sections(sections)
        links = absolute_links(targets, url)
        return Document(url, title or shown_title, passages, links, normalise_fields(fields))


def office_properties(archive: Archive) -> Properties:
    """The properties of an Office or OpenDocument file."""
    root = archive.optional_xml("meta.xml" if "meta.xml" in archive else "docProps/core.xml")

    def stated(*tags: str) -> str:
        return next((";".join(found) for tag in tags if (found := texts(root, tag))), "")

    return Properties(
        title=stated("title"),
        author=stated("initial-creator", "creator"),
        date=stated("created", "creation-date", "modified", "date"),
        keywords=";".join((stated("keywords", "keyword"), stated("category"))),
        subject=stated("subject"),
        description=stated("description"),
    )
