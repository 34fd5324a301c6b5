"""CSV that a spreadsheet shows as it is."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from semplex.corpora.document import field_text
from semplex.corpora.records.record import ID_KEYS, plain_name
from semplex.corpora.records.rows import FORMULA
from semplex.corpora.writers.record import Record

OWN_COLUMNS = ("id", "title", "score", "snippet", "url", "text")
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def write(records: Sequence[Record]) -> Iterator[str]:
    names = list(dict.fromkeys(name for record in records for name in record.fields if name != "url"))
    header = [f"field {name}" if plain_name(name) in (*OWN_COLUMNS, *ID_KEYS) else name for name in names]
    yield csv_row([*OWN_COLUMNS[:-1], *header, OWN_COLUMNS[-1]])
    for record in records:
        own = record.id, record.title, round(record.score, 6), record.snippet, record.url
        fields = (field_text(record.fields.get(name, "")) for name in names)
        yield csv_row([*own, *fields, "" if record.is_reference else record.text])


def csv_row(cells: Iterable[str | float]) -> str:
    """Text that would be taken for a formula gets an apostrophe before it.

    All text is quoted, since a spreadsheet may split at semicolons as well.
    """
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_STRINGS).writerow(
        _as_text(cell) if isinstance(cell, str) else cell for cell in cells
    )
    return line.getvalue()


def _as_text(cell: str) -> str:
    cell = _CONTROL.sub(" ", cell)
    return f"'{cell}" if FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
