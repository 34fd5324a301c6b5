"""TREC topics: the classic form, whose fields have no end tags, and the XML of later tracks."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import at_line
from semplex.corpora.records.rows import Row

DEFAULT_FIELD = "title"
SAME_FIELD = {"query": "title", "description": "desc", "narrative": "narr", "number": "num"}
OPENING = re.compile(r"<(top|topic)(\s[^<>]*)?>", re.IGNORECASE)
NUMBER = re.compile(r"""\s(?:number|num|id)\s*=\s*["']?([^"'\s]+)""", re.IGNORECASE)
FIELD = re.compile(r"<([A-Za-z][\w-]*+)(?:\s[^<>]*)?>((?:[^<]|<(?!/?[A-Za-z][\w-]*+(?:\s[^<>]*)?/?>))*+)")
INLINE = re.compile(r"</?(?:b|i|u|em|strong|sub|sup|p|br)\s*/?>", re.IGNORECASE)
LITERAL = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
ENTITY = re.compile(r"&#?\w+;")  # classic topics also hold bare ampersands, as in "R&regulation"
LABEL = re.compile(r"\A(?:Number|Topic|Title|Description|Narrative) ?: ?", re.IGNORECASE)


def read_topics(path: Path, text: str, field: str | None) -> Iterator[Row]:
    """The line, number and text of each topic. `field` names the parts to join, as in `title+desc`."""
    wanted = [_name(part.strip()) for part in re.split("[+,]", field or DEFAULT_FIELD)]
    text = LITERAL.sub(lambda match: html.escape(match[1] or "\n" * match[0].count("\n")), text)
    before, *pieces = OPENING.split(text)
    line = 1 + before.count("\n")
    if not pieces:
        with at_line(path, 1):
            raise SemplexError("this markup has no <top> or <topic>. Check that it is a file of TREC topics.")
    for tag, attributes, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        with at_line(path, line):
            if f"</{tag.lower()}" not in body.lower():
                raise SemplexError(f"the topic has no </{tag}>. Add it, and check that the file is whole.")
            yield line, _topic(attributes or "", _fields(body), wanted)
        line += f"{attributes}{body}".count("\n")


def _topic(attributes: str, fields: dict[str, str], wanted: list[str]) -> list[str]:
    number = fields.pop("num", "") or next(iter(NUMBER.findall(attributes)), "")
    if not number:
        raise SemplexError('the topic has no number. Add <num>, or an attribute number="...".')
    if absent := [name for name in wanted if name not in fields]:
        raise SemplexError(
            f"topic {number} has no {absent[0]!r}. Choose among {', '.join(fields) or 'its fields'} "
            "with --topic-field."
        )
    return [number, " ".join(fields[name] for name in wanted)]


def _fields(body: str) -> dict[str, str]:
    """The text of each field that has some. That of a repeated field, such as `subtopic`, is joined."""
    fields: dict[str, list[str]] = {}
    for tag, marked in FIELD.findall(INLINE.sub(" ", body)):
        plain = ENTITY.sub(lambda match: html.unescape(match[0]), marked)
        if text := LABEL.sub("", " ".join(plain.split())):
            fields.setdefault(_name(tag), []).append(text)
    return {name: " ".join(texts) for name, texts in fields.items()}


def _name(tag: str) -> str:
    return SAME_FIELD.get(tag.lower(), tag.lower())
