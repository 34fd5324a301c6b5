"""The fragment of a URL that opens an original file at a match."""

from urllib.parse import quote

from semplex.corpora.document import Passage
from semplex.search.highlight.marks import Span

CONTEXT_WORDS = 4  # on each side, to tell the match from others like it
CONTEXT_CHARACTERS = 80  # a script without spaces has one long word


def place_fragment(passage: Passage) -> str:
    """The passage's page or anchor, if it has one."""
    return f"page={passage.page}" if passage.page else quote(passage.anchor)


def text_directive(paragraph: str, match: Span, is_first: bool) -> str:
    """What to append to a fragment for a browser to scroll to the match (a URL text fragment).

    The file may have markup or a line break where the indexed text has none, so there are alternatives
    with less context. Only the document's first match can be told without any.
    """
    start, end = match
    found, line_end, _ = paragraph[start:end].partition("\n")
    before = paragraph[max(start - CONTEXT_CHARACTERS, 0) : start].rpartition("\n")[2]
    after = "" if line_end else paragraph[end : end + CONTEXT_CHARACTERS].partition("\n")[0]
    prefix = f"{_escaped(before.split()[-CONTEXT_WORDS:])}-," if before.strip() else ""
    suffix = f",-{_escaped(after.split()[:CONTEXT_WORDS])}" if after.strip() else ""
    text = _escaped(found.split())
    choices = dict.fromkeys((prefix + text + suffix, prefix + text, text + suffix, text))
    kept = [one for one in choices if one != text or is_first or not (prefix or suffix)]
    return ":~:" + "&".join(f"text={one}" for one in kept)


def _escaped(words: list[str]) -> str:
    return quote(" ".join(words), safe="").replace("-", "%2D")
