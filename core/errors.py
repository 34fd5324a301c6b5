"""The one kind of error that a user is meant to read."""


class SemplexError(Exception):
    """A fault in the input or the surroundings. The message gives the cause and the remedy."""


class NotFoundError(SemplexError):
    """What was asked for by its name or id is not there."""


class TooLargeError(SemplexError):
    """Input is past a stated limit of size."""


class TakenError(SemplexError):
    """The name is in use."""

    def __init__(self, message: str, name: str) -> None:
        super().__init__(message)
        self.name = name


class UnreachableError(SemplexError):
    """The system would not give a file or folder. That may pass without any change to it."""
