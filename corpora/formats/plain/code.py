"""Source code and configuration, with its lines and indentation."""

from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.passages import split_lines


def read(data: bytes, url: str) -> Document:
    return Document(url, "", split_lines(decode(data).split("\n"), is_code=True))
