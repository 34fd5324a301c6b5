"""A plain list of synonyms: one group a line, as in `heart attack, myocardial infarction, MI`."""

import csv
import re
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import at_line, open_lines, printable
from semplex.corpora.records.rows import guess_separator
from semplex.corpora.vocabularies.vocabulary import Vocabulary

SEPARATORS = "\t;|,，、"  # the first of these that a line has outside quotes separates it

_QUOTED = re.compile(r'"[^"]*"')
_COMMENT = re.compile(r'^\s*"?#.*|\s#\s.*|^sep=.$')
_EQUALS = re.compile(r"=>?")  # Solr's `a, b => c` is read as one group


def read_synonyms(path: Path) -> Vocabulary:
    groups = []
    with open_lines(path) as lines:
        for number, line in enumerate(lines, 1):
            with at_line(path, number):
                if labels := _labels(_COMMENT.sub("", line)):
                    groups.append(labels)
    if not groups:
        raise SemplexError(f"{printable(path)} has no synonyms. Write a group on each line: `car, auto`.")
    return Vocabulary(groups)


def _labels(line: str) -> list[str]:
    bare = _QUOTED.sub("", line).strip().strip(SEPARATORS)
    separator = guess_separator([bare], SEPARATORS) if set(bare) & set(SEPARATORS) else ","
    try:
        cells = next(csv.reader([_EQUALS.sub(separator, line)], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise SemplexError(f"{error}. Write a group of synonyms on each line.") from None
    labels = [label for cell in cells if (label := " ".join(cell.split()).strip(SEPARATORS))]
    if len(labels) == 1:
        raise SemplexError(
            f"{labels[0][:60]!r} has no synonym. Separate synonyms with commas, or start a comment with #."
        )
    return labels
