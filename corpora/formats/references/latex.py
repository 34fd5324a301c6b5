"""The text that a value in LaTeX shows."""

import logging
import re

from pylatexenc.latex2text import LatexNodes2Text

LONGEST_LATEX = 100_000  # characters; a longer value keeps its markup, because the converter is slow

_LATEX = LatexNodes2Text()
_MARKUP = re.compile(r"[\\{}$~]")
_MORE_THAN_BRACES = re.compile(r"[\\$~`]|--|''")
_BARE_SIGN = re.compile(r"(?<!\\)[%&]")  # in an exported abstract, not a comment or a table's column

logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def plain(latex: str) -> str:
    if len(latex) > LONGEST_LATEX or not _MARKUP.search(latex):
        return latex
    if not _MORE_THAN_BRACES.search(latex):
        return " ".join(latex.replace("{", "").replace("}", "").split())
    try:
        return " ".join(_LATEX.latex_to_text(_BARE_SIGN.sub(r"\\\g<0>", latex)).split())
    except LookupError, TypeError, ValueError, AttributeError, RecursionError:  # a macro lacks arguments
        return latex
