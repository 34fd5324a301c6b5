"""The one kind of error that a user is meant to read."""


class SemplexError(Exception):
    """A fault in the input or the surroundings. The message gives the cause and the remedy."""


class NotFoundError(SemplexError):
    """What was asked for by its name or id is not there."""


class TooLargeError(SemplexError):
    """Input is past a stated limit of size."""
