"""What may be asked of an index, through any interface."""

from semplex.core.errors import SemplexError

LONGEST_QUERY = 10_000  # characters


def check_length(text: str, name: str = "The query", most: int = LONGEST_QUERY) -> None:
    if len(text) > most:
        raise SemplexError(f"{name} has {len(text):,} characters. Shorten it to {most:,}.")


def check_count(number: int, name: str = "k", least: int = 1) -> int:
    if number < least:
        raise SemplexError(f"{name} must be at least {least}.")
    return number
