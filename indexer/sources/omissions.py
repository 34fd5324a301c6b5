"""What the sources hold that is left out on purpose."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from msgspec import Struct

from semplex.corpora.files.exclusions import Reason
from semplex.corpora.files.scan import LeftOut
from semplex.corpora.files.stamp import Stamp

EXAMPLES = 5
LONGEST_EXTENSION = 12  # what follows the last dot of a longer one is part of the name


class Tally(Struct, frozen=True):
    """All that is left out for one reason. Nothing inside a folder that is left out is counted."""

    reason: Reason
    files: int
    folders: int
    extensions: dict[str, int]  # of the files, the commonest first; "" for none
    examples: list[str]  # paths within their sources


class Verdict(Struct, frozen=True, array_like=True, gc=False):
    """On a file that had to be opened. It is not opened again until it changes, or is let in."""

    stamp: Stamp
    is_admitted: bool
    reason: Reason


class Omissions(Struct, frozen=True):
    tallies: list[Tally] = []
    verdicts: dict[bytes, Verdict] = {}  # by path
    recounted: float = 0.0  # when a watcher last made a commit for these alone, in seconds since 1970

    @property
    def total(self) -> int:
        return sum(tally.files + tally.folders for tally in self.tallies)


def count_left_out(left_out: Iterable[LeftOut]) -> list[Tally]:
    names = defaultdict(list)
    for one in left_out:
        names[one.reason].append(one.name)
    return [_tally(reason, sorted(names[reason])) for reason in Reason if reason in names]


def _tally(reason: Reason, names: list[str]) -> Tally:
    extensions = Counter(_extension(name) for name in names if not name.endswith("/"))
    files = extensions.total()
    return Tally(reason, files, len(names) - files, dict(extensions.most_common()), names[:EXAMPLES])


def _extension(name: str) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    return suffix if len(suffix) <= LONGEST_EXTENSION else ""
