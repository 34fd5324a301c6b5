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

IGNORE_FILES = (".gitignore", ".semplexignore")  # the later one overrules the earlier
LONGEST_PATTERN = 100_000  # characters; each is compiled


@dataclass(frozen=True)
class IgnoreRules:
    """The rules in force in one folder: for each ignore file, its folder and patterns, the nearest first."""

    layers: tuple[tuple[str, GitIgnoreSpec], ...] = ()

    def entering(self, folder: str, prefix: str, file_names: Container[str]) -> IgnoreRules:
        """These rules and those of a folder, whose path within the source is `prefix`."""
        layers = self.layers
        for name in IGNORE_FILES:
            if name in file_names and (path := Path(folder, name)).is_file():
                layers = ((prefix, _read_patterns(path)), *layers)
        return IgnoreRules(layers)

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
