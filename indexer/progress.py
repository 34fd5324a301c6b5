"""How an update tells its caller where it is."""

from collections.abc import Callable

type Progress = Callable[[str, int, int | None], None]
"""Called with the step's name, the units done, and the units in all if that is known."""


def no_progress(step: str, done: int, total: int | None) -> None:
    """The default: report nothing."""
