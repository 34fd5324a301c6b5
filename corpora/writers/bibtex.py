"""BibTeX, in which every character of a value stays itself."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from semplex.corpora.document import FieldValue
from semplex.corpora.formats.references.bibtex import PEOPLE, VERBATIM
from semplex.corpora.writers.record import BIBTEX_TYPES, Record, values_of, with_keys

OWN_NAMES = {"subtype": "type", "own_id": "id", "ris.sn": "issn"}
ESCAPES = {
    "\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}", "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}",
    **{sign: f"\\{sign}" for sign in "$&%#_"},
}  # fmt: skip
_TABLE = str.maketrans(ESCAPES)
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')")
_CAPITALS = re.compile(r"(?<![\\\w])\w+[A-Z]\w*")  # a style would lower those of "DNA"
_AND = re.compile(r"(?i)(?:^|\s)and(?:\s|$)")
_NOT_IN_A_NAME = re.compile(r"[^a-z0-9_.:-]+|^(?=[^a-z])")


def write(records: Sequence[Record]) -> Iterator[str]:
    keyed = list(with_keys(records))
    keys = {key.lower() for key, _ in keyed}
    for key, record in keyed:
        fields = record.as_reference()
        kind = _type(str(fields.pop("type", "")), record)
        if str(fields.get("crossref", "")).lower() not in keys:  # what it gave is among the fields
            fields.pop("crossref", None)
        if "year" in fields and len(str(fields.get("date", ""))) <= (7 if "month" in fields else 4):
            fields.pop("date", None)
        if pages := [str(fields.pop(name)) for name in ("ris.sp", "ris.ep") if name in fields]:
            fields["pages"] = "--".join(pages)
        named = {_NOT_IN_A_NAME.sub("x-", OWN_NAMES.get(name, name)): value for name, value in fields.items()}
        lines = (f"  {name} = {{{_value(name, value)}}},\n" for name, value in named.items())
        yield f"@{kind}{{{key},\n{''.join(lines)}}}\n\n"


def _type(kind: str, record: Record) -> str:
    if record.is_reference and re.fullmatch(r"[a-z]+", kind):
        return kind
    return BIBTEX_TYPES.get(kind) or ("article" if "journal" in record.fields else "misc")


def _value(name: str, value: FieldValue) -> str:
    parts = values_of(value)
    if name in VERBATIM:
        return re.sub(r"[{}]|\\$", lambda sign: quote(sign[0]), " ".join(parts))
    parts = [
        part if name == "pages" and re.fullmatch(r"[\w ,-]*", part) else _escaped(part) for part in parts
    ]
    if name in PEOPLE:
        return " and ".join(f"{{{part}}}" if _AND.search(part) else part for part in parts)
    text = ", ".join(parts)
    return _CAPITALS.sub(r"{\g<0>}", text) if name == "title" else text


def _escaped(text: str) -> str:
    return _LIGATURE.sub("{}", text.translate(_TABLE))
