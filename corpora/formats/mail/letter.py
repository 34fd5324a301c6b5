"""A message as its parser leaves it, whichever format held it."""

from msgspec import Struct

DEEPEST = 8  # messages within messages
HEADERS = ("subject", "from", "to", "cc", "date", "keywords")


class Text(Struct, frozen=True):
    """A part that is shown inline."""

    content: str
    is_html: bool = False
    fallback: str = ""  # the plain form, for HTML that shows no text


class Attachment(Struct, frozen=True):
    name: str  # may be empty
    media_type: str
    content: bytes


class Letter(Struct, frozen=True):
    headers: dict[str, str]  # each of HEADERS, decoded
    parts: list[Text | Attachment | Letter]
    name: str = ""  # under which it is attached to another
