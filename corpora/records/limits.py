"""How large a record may be, in any format, and how much of a file is held to guess its layout."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import LONGEST_LINE

LONGEST_RECORD = LONGEST_LINE  # characters
MOST_VALUES = 500_000  # fields, links and items of lists; each takes far more memory than its characters
LONGEST_NAME = 2_000  # of a field, with the names around it: each nested field repeats those
DEEPEST_RECORD = 100  # levels; fields are flattened by recursion
SAMPLE_CHARACTERS = 4_000_000

TOO_LONG = f"the record is over {LONGEST_RECORD:,} characters. Split it into several records."


def check_record(record: Mapping[Any, Any]) -> int:
    """The characters in a record's names and values, with at least one for each.

    Raises SemplexError if it is past a limit. The caller adds the file and line.
    """
    size = values = 0
    pending: list[tuple[Mapping[Any, Any] | list[Any], int, int]] = [(record, 0, 1)]
    while pending:
        container, prefix, depth = pending.pop()
        values += len(container)
        if values > MOST_VALUES:
            raise SemplexError(
                f"the record has over {MOST_VALUES:,} values. Leave out the lists that need no searching."
            )
        if depth > DEEPEST_RECORD:
            raise SemplexError(f"the record is nested over {DEEPEST_RECORD} levels deep. Flatten it.")
        if isinstance(container, list):
            items: Iterable[tuple[object, object]] = (("", item) for item in container)
            prefix = 0  # the items share one name
        else:
            items = container.items()
        for key, value in items:
            name = prefix + len(str(key))
            if name > LONGEST_NAME:
                raise SemplexError(f"a field's name is over {LONGEST_NAME:,} characters. Shorten it.")
            size += name + (len(value) or 1 if isinstance(value, str) else 1)
            if isinstance(value, (dict, list)):
                pending.append((value, name + 1, depth + 1))
    if size > LONGEST_RECORD:
        raise SemplexError(TOO_LONG)
    return size


def leading[T](
    items: Iterator[T], count: int, size: Callable[[T], int], characters: int = SAMPLE_CHARACTERS
) -> Iterator[T]:
    """The next `count` items, or fewer once their sizes add up to `characters`. The rest are untouched."""
    for item in islice(items, count):
        characters -= size(item)
        yield item
        if characters <= 0:
            return
