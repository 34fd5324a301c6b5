"""The user's choice of columns in files of records."""

from msgspec import Struct


class Columns(Struct, frozen=True, omit_defaults=True):
    """The names of the id, title and text columns, in any case. Each that is empty is guessed."""

    id: str = ""
    title: str = ""
    text: tuple[str, ...] = ()


GUESSED = Columns()
