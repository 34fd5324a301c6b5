"""The block of YAML or TOML that may open a text file."""

import re
import tomllib
from typing import Any

import yaml

LONGEST_FRONT_MATTER = 20_000  # characters; the YAML parser is slow

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)


class _Loader(yaml.SafeLoader):
    """Refuses aliases, with which a few lines can stand for gigabytes."""

    def fetch_alias(self) -> None:
        raise yaml.YAMLError("alias")


# YAML would read `title: No` as false. Only the spellings of JSON are truth values here.
_Loader.add_constructor(
    "tag:yaml.org,2002:bool", lambda _, node: {"true": True, "false": False}.get(node.value, node.value)
)


def split_front_matter(text: str) -> tuple[dict[Any, Any], str]:
    """The metadata and the rest of the text. A block that does not parse stays in the text."""
    match = _FRONT_MATTER.match(text, 0, LONGEST_FRONT_MATTER)
    if not match:
        return {}, text
    rest = text[match.end() :]
    try:
        metadata = tomllib.loads(match[2]) if match[1] == "+++" else yaml.load(match[2], _Loader)
    except yaml.YAMLError, ValueError, RecursionError:
        metadata = None
    return (metadata, rest) if isinstance(metadata, dict) else ({}, f"{match[2]}\n{rest}")
