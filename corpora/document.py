"""What every reader produces.

These are msgspec structs and not dataclasses because a build makes millions of them, and a frozen
dataclass takes ten times as long to construct.
"""

from msgspec import Struct

type Scalar = str | int | float | bool
type FieldValue = Scalar | list[Scalar]


class Passage(Struct, frozen=True, gc=False):
    """A section or a few paragraphs, separated by blank lines.

    The first passage of a section has the heading as its first paragraph, so that it is searchable.
    """

    text: str
    heading: str = ""
    anchor: str = ""
    page: int = 0  # from 1; 0 where the format has no pages
    line: int = 0  # where it starts, from 1; 0 where the format is not read as lines


class Document(Struct, frozen=True, gc=False):
    """One searchable unit: a file or a record.

    A link is the id of a record, an absolute URL (`file:` for a local file) or a `[[wiki name]]`.
    Field names are lower case. `url`, `doi`, `type`, `date` (ISO 8601: a year, a month or a day),
    `author` and `keywords` mean the same in every format.
    """

    id: str
    title: str = ""
    passages: tuple[Passage, ...] = ()
    links: tuple[str, ...] = ()
    fields: dict[str, FieldValue] = {}


def field_text(value: FieldValue) -> str:
    return "; ".join(map(str, value)) if isinstance(value, list) else str(value)
