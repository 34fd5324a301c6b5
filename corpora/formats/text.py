"""Plain text."""

from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.passages import split_passages

LONGEST_TITLE = 100


def read(data: bytes, url: str) -> Document:
    """The title is the first line, if that is short, stands alone and does not end like a sentence."""
    passages = split_passages(decode(data))
    opening = passages[0].text.partition("\n\n")[0].rstrip("=-\n") if passages else ""
    is_title = len(opening) <= LONGEST_TITLE and "\n" not in opening and not opening.endswith((".", ",", ":"))
    return Document(url, opening if is_title else "", passages)
