"""Small pieces of the messages that people read."""


def counted(number: int, noun: str) -> str:
    """As in "1 link" and "2,000 links"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """Rounded down, so that only the whole is 100%."""
    return f"{int(100 * share)}%"
