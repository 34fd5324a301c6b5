"""Tells code from prose by its look, since the index stores both as plain paragraphs."""

import re

LONGEST_LINE = 200  # characters; a longer one is a paragraph of prose
_PROMPT = re.compile(r">>> |\$ [a-z.]|#!/|#include\b")
_CODE_LINE = re.compile(
    r"""^\s*(?:import\ [\w.]+(?:,\ [\w.]+)*$ | from\ [\w.]+\ import\b | (?:async\ )?(?:def|fn|func)\ \w+\(
        | class\ \w+[(:] | @[\w.]+(?:\(|$) | [\w.\[\]'"]+\ [-+*|:]?=\ \S | [\w.]+\(.*[(),;:]$ | </?\w+.*>$)
      | [{}]$ | \);$ | ^\s*(?:if|elif|for|while|with|except|try|else)\b.*:$ | ^\s+(?:return|raise|pass)\b""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"[^\W\d_]{2}[.?!]$")


def is_code(paragraph: str) -> bool:
    """Whether it opens with a prompt, or at least half its lines look like statements."""
    if _PROMPT.match(paragraph):
        return True
    lines = paragraph.split("\n")
    statements = sum(
        len(line) <= LONGEST_LINE and bool(_CODE_LINE.search(line)) and not _SENTENCE_END.search(line)
        for line in lines
    )
    return 2 * statements >= len(lines)


def split_snippet(snippet: str, passage: str) -> list[tuple[str, bool]]:
    """The snippet in pieces, each with whether it is a listing of the passage that it was cut from."""
    pieces, rest = [], snippet
    for listing in filter(is_code, passage.split("\n\n")):
        before, found, after = rest.partition(listing.replace("\n", " ").strip())
        if found:
            pieces += [(before, False), (listing, True)]
            rest = after
    return [(text, code) for text, code in [*pieces, (rest, False)] if text.strip()]
