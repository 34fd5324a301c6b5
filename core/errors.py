"""The one kind of error that a user is meant to read."""


class SemplexError(Exception):
    """A fault in the input or the surroundings. The message gives the cause and the remedy."""
