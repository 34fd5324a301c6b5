"""What a vocabulary file says, whatever its format."""

from dataclasses import dataclass, field

from semplex.core.errors import SemplexError


class OtherLanguageError(SemplexError):
    """A vocabulary has labels, but none in the language that was asked for."""


@dataclass(frozen=True)
class Vocabulary:
    """Labels as the file writes them. Links join preferred labels."""

    groups: list[list[str]] = field(default_factory=list)  # the labels of one meaning, the preferred first
    broader: list[tuple[str, str]] = field(default_factory=list)  # the narrower label, and the broader
    related: list[tuple[str, str]] = field(default_factory=list)
