"""The text that a value in LaTeX shows."""

import logging
import re

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

LONGEST_LATEX = 100_000  # characters; a longer value keeps its markup, because the converter is slow
SIGNS = {  # that the converter would drop
    "textbraceleft": "{", "textbraceright": "}", "textless": "<", "textgreater": ">", "textasciigrave": "`",
    "textasciitilde": "~", "textasciicircum": "^", "textbackslash": "\\",
    "textbar": "|", "textunderscore": "_",
}  # fmt: skip

_CONTEXT = get_default_latex_context_db()
_CONTEXT.add_context_category("signs", [MacroTextSpec(*sign) for sign in SIGNS.items()], prepend=True)
_LATEX = LatexNodes2Text(_CONTEXT)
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
