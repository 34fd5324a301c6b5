"""The rules of `.gitignore` and `.semplexignore` files."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from semplex.corpora.files.decoding import numbered_lines, open_text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

OWN_IGNORE_FILE = ".semplexignore"
IGNORE_FILES = (".gitignore", OWN_IGNORE_FILE)  # the later one overrules the earlier
LONGEST_PATTERN = 100_000  # characters; each is compiled


@dataclass(frozen=True)
class IgnoreRules:
    """The rules in force in one folder: for each ignore file, its folder and patterns, the nearest first."""

    layers: tuple[tuple[str, GitIgnoreSpec], ...] = ()
    admissions: tuple[tuple[str, str, GitIgnoreSpecPattern], ...] = ()  # folder, last name and pattern

    def entering(self, folder: str, prefix: str, file_names: Container[str]) -> IgnoreRules:
        """These rules and those of a folder, whose path within the source is `prefix`."""
        layers, admissions = self.layers, self.admissions
        for name in IGNORE_FILES:
            if name in file_names and (path := Path(folder, name)).is_file():
                patterns = _read_patterns(path)
                layers = ((prefix, patterns), *layers)
                admissions += tuple(
                    (prefix, str(pattern.pattern)[1:].rstrip("/ ").rpartition("/")[2], pattern)
                    for pattern in patterns.patterns
                    if name == OWN_IGNORE_FILE and pattern.include is False
                )
        return IgnoreRules(layers, admissions)

    def admits(self, name: str) -> bool:
        """Whether a `!` line of a `.semplexignore` ends in this very name, and so overrules every default.

        `!*.json` and `!drafts/` do not, or they would let in the credentials among what they match.
        """
        return any(
            name.rstrip("/").rpartition("/")[2] == last.replace("\\", "")
            and pattern.match_file(name.removeprefix(prefix))
            for prefix, last, pattern in self.admissions
        )

    def ignores(self, name: str) -> bool:
        """Whether a path within the source is ignored. That of a folder ends in a slash."""
        for prefix, patterns in self.layers:
            verdict = patterns.check_file(name.removeprefix(prefix)).include
            if verdict is not None:
                return verdict
        return False


def _read_patterns(path: Path) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    patterns: list[GitIgnoreSpecPattern] = []
    with open_text(path) as file:
        for _, line in numbered_lines(path, file, LONGEST_PATTERN):
            with suppress(ValueError):  # as in git, an invalid pattern matches nothing
                patterns.extend(GitIgnoreSpec.from_lines([line.rstrip("\n")]).patterns)
    return GitIgnoreSpec(patterns)
