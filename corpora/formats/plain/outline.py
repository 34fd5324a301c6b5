"""What a reader of line-based markup gathers."""

from dataclasses import dataclass, field

from semplex.corpora.document import Document
from semplex.corpora.metadata.fields import normalise_fields
from semplex.corpora.metadata.links import absolute_links
from semplex.corpora.passages import split_lines


@dataclass
class Outline:
    lines: list[str] = field(default_factory=list)  # one for each of the file's
    headings: dict[int, str] = field(default_factory=dict)
    stated: dict[str, str] = field(default_factory=dict)  # the title and the fields
    links: list[str] = field(default_factory=list)

    def heading(self, text: str) -> str:
        """Notes that the next line is this heading."""
        self.headings[len(self.lines)] = text
        return text

    def document(self, url: str) -> Document:
        fields = normalise_fields(self.stated)
        title, passages = str(fields.pop("title", "")), split_lines(self.lines, self.headings)
        return Document(url, title, passages, absolute_links(self.links, url), fields)
