"""Princeton WordNet's database folder, in the format of its manual page wndb(5)."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import open_lines, printable
from semplex.corpora.vocabularies.vocabulary import OtherLanguageError

PARTS = ("noun", "verb", "adj", "adv")
REQUIRED = (
    *(f"{kind}.{part}" for kind in ("data", "index") for part in PARTS),
    *(f"{part}.exc" for part in PARTS),
)
TAG_COUNTS = "cntlist.rev"  # some editions lack it
HYPERNYM, ANTONYM = "@", "!"
REMEDY = "Install or unpack WordNet again."

_PART_OF_CODE = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3, "1": 0, "2": 1, "3": 2, "5": 2, "4": 3}
_POSITION = re.compile(r"\((?:a|p|ip)\)$")  # where an adjective may stand

type Address = tuple[int, int]  # a place in PARTS, and an offset in its file


@dataclass(frozen=True)
class WordNet:
    """Lists by synset, which is one meaning and the lemmas that can have it."""

    parts: list[int]  # places in PARTS
    lemmas: list[list[str]]  # as written
    ranks: list[list[int]]  # beside them: 1 for a lemma's commonest sense as that part of speech
    counts: list[list[int]]  # beside them: how often the sense is tagged in WordNet's concordances
    glosses: list[str]  # a definition and examples
    broader: list[list[int]]
    linked: list[list[int]]  # by any pointer but the antonym
    irregular: list[tuple[str, str, int]]  # a form, its lemma and its part of speech


def database_files(folder: Path) -> list[Path]:
    """Those that are read. Princeton's archive has them in `dict`."""
    for home in (folder, folder / "dict"):
        missing = [name for name in REQUIRED if not (home / name).is_file()]
        if not missing:
            return [home / name for name in (*REQUIRED, TAG_COUNTS) if (home / name).is_file()]
        if len(missing) < len(REQUIRED):
            raise SemplexError(f"The WordNet in {printable(home)} lacks {', '.join(missing)}. {REMEDY}")
    raise SemplexError(
        f"{printable(folder)} is a folder, but not WordNet's: it has no data.noun. Name a vocabulary file, "
        "or WordNet's database folder, which Debian's wordnet-base installs as /usr/share/wordnet."
    )


def read_wordnet(folder: Path, languages: Collection[str]) -> WordNet:
    files = {path.name: path for path in database_files(folder)}
    if "en" not in languages:
        raise OtherLanguageError(
            f"The WordNet in {printable(folder)} is for English, and the index is not. See --language."
        )
    synsets = [row for part in PARTS for row in _rows(files[f"data.{part}"], _synset)]
    numbers = {address: number for number, (address, *_) in enumerate(synsets)}
    senses = {key: offsets for part in PARTS for key, offsets in _rows(files[f"index.{part}"], _senses)}
    tagged = dict(_rows(files[TAG_COUNTS], _tag_count)) if TAG_COUNTS in files else {}

    def number_of(address: Address) -> int:
        if address not in numbers:
            path = files[f"data.{PARTS[address[0]]}"]
            raise SemplexError(f"{printable(path)} is incomplete: it lacks synset {address[1]}. {REMEDY}")
        return numbers[address]

    def rank_of(lemma: str, part: int, offset: int) -> int:
        if offset not in (offsets := senses.get((lemma.lower(), part), ())):
            path = files[f"index.{PARTS[part]}"]
            raise SemplexError(f"{printable(path)} is incomplete: it lacks a sense of {lemma!r}. {REMEDY}")
        return offsets.index(offset) + 1

    for (_, part), offsets in senses.items():
        number_of((part, max(offsets)))
    if empty := set(range(len(PARTS))) - {part for part, _ in numbers}:
        raise SemplexError(f"{printable(files[f'data.{PARTS[min(empty)]}'])} is empty. {REMEDY}")
    ranks = [[rank_of(lemma, *address) for lemma in lemmas] for address, lemmas, _, _ in synsets]
    return WordNet(
        parts=[part for (part, _), *_ in synsets],
        lemmas=[[lemma.replace("_", " ") for lemma in lemmas] for _, lemmas, _, _ in synsets],
        ranks=ranks,
        counts=[
            [tagged.get((lemma.lower(), part, rank), 0) for lemma, rank in zip(lemmas, own, strict=True)]
            for ((part, _), lemmas, _, _), own in zip(synsets, ranks, strict=True)
        ],
        glosses=[gloss for *_, gloss in synsets],
        broader=[[number_of(to) for kind, to in pointers if kind == HYPERNYM] for *_, pointers, _ in synsets],
        linked=[
            list(dict.fromkeys(number_of(to) for kind, to in pointers if kind != ANTONYM))
            for *_, pointers, _ in synsets
        ],
        irregular=[
            (form, lemma, part)
            for part, name in enumerate(PARTS)
            for form, *lemmas in _rows(files[f"{name}.exc"], _forms)
            for lemma in lemmas
        ],
    )


def _rows[T](path: Path, parse: Callable[[str], T]) -> list[T]:
    """The licence at the top of a file is indented."""
    rows = []
    with open_lines(path) as lines:
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.startswith("  "):
                try:
                    rows.append(parse(line))
                except ValueError, LookupError:
                    fault = f"{printable(path)}, line {number}: this is not WordNet's format. {REMEDY}"
                    raise SemplexError(fault) from None
    return rows


def _synset(line: str) -> tuple[Address, list[str], list[tuple[str, Address]], str]:
    """`offset file part count (lemma id)... count (pointer offset part words)... [frames] | gloss`"""
    head, gloss = line.split("|", 1)
    cells = head.split()
    end = 4 + 2 * int(cells[3], 16)
    lemmas = [_POSITION.sub("", lemma) for lemma in cells[4:end:2]]
    starts = range(end + 1, end + 1 + 4 * int(cells[end]), 4)
    pointers = [(cells[at], (_PART_OF_CODE[cells[at + 2]], int(cells[at + 1]))) for at in starts]
    return (_PART_OF_CODE[cells[2]], int(cells[0])), lemmas, pointers, gloss.strip()


def _senses(line: str) -> tuple[tuple[str, int], tuple[int, ...]]:
    """`lemma part count count pointer... count count offset...`, with the commonest sense first."""
    lemma, part, count, pointers, *rest = line.split()
    first, *others = map(int, rest[int(pointers) + 2 :])
    if 1 + len(others) != int(count):
        raise ValueError(line)
    return (lemma, _PART_OF_CODE[part]), (first, *others)


def _tag_count(line: str) -> tuple[tuple[str, int, int], int]:
    """`lemma%part:... rank count`"""
    key, rank, count = line.split()
    lemma, sense = key.rsplit("%", 1)
    return (lemma, _PART_OF_CODE[sense[0]], int(rank)), int(count)


def _forms(line: str) -> list[str]:
    """`form lemma...`"""
    return [cell.replace("_", " ") for cell in line.split()]
