"""Where sentences begin."""

import re

SENTENCE_END = re.compile(
    r"""(?: (?<=[.!?]) | (?<=[.!?]["'”’)]) )
        (?<!\b[A-Z]\.) (?<!\b[a-z]\.[a-z]\.)  # not an initial, nor "e.g."
        (?<!\b(?:Dr|Mr|Ms|Mt|St|al|ca|cf|vs)\.) (?<!\b(?:Mrs|Fig|fig)\.)
        \s+ (?![a-z][a-z]?\.)
      | (?<=[。！？]) | \n\n""",
    re.VERBOSE,
)


def sentence_starts(text: str, breaks: re.Pattern[str] = SENTENCE_END) -> list[int]:
    """With one more entry for the end of the text."""
    return [0, *(match.end() for match in breaks.finditer(text)), len(text)]
