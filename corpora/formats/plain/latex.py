"""LaTeX, in one pass. pylatexenc spells accents and symbols; on a whole file it is slow, and loses lines."""

import re
import unicodedata
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text

from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.plain.blanking import rewrite, tidy_lines
from semplex.corpora.metadata.fields import normalise_fields
from semplex.corpora.metadata.links import absolute_links
from semplex.corpora.passages import split_lines

LONGEST_ARGUMENT = 2_000  # characters of a heading or a field
SECTIONS = {"part", "chapter", "section", "subsection", "subsubsection", "paragraph", "frametitle"}
FIELDS = {"title", "author", "date", "keywords"}
STYLES = {"emph", "underline", "mbox", "textbf", "textit", "textsc", "texttt", "textsf", "textrm", "textsl"}
LOGOS = {"TeX", "LaTeX", "BibTeX"}
LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " ", "&": " | ", "}{": " "}

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_OPTIONS = r"(?:\[[^\[\]]{0,500}+\])?"
_TOKEN = re.compile(
    rf"""(?P<unseen> %.* | \\begin\{{comment\}} (?s:.*?) (?:\\end\{{comment\}}|\Z)
          | \\(?:documentclass|usepackage|RequirePackage|usetikzlibrary|label|includegraphics|input|include
              |bibliography|bibliographystyle|addbibresource|[vh]space|(?:this)?pagestyle|geometry|hypersetup
              |(?:text)?color|(?:eq|page|auto|[cC])?ref) \*? {_OPTIONS} \{{(?:[^{{}}]|\{{[^{{}}]*+\}})*+\}}
          | \\set(?:length|counter) \{{[^{{}}]*+\}}\{{[^{{}}]*+\}} | \\[-/@] )
      | \\begin\{{(?P<listing>[vV]erbatim\*?|lstlisting|minted)\}} (?P<listed>(?s:.*?))
          (?:\\end\{{(?P=listing)\}}|\Z)
      | \\verb\*?(?P<fence>[^\w\s]) (?P<verbatim>.{{0,500}}?) (?P=fence)
      | \\(?P<link>url|href) \{{(?P<address>[^{{}}\n]*+)\}}
      | (?P<maths> \$\$?(?:[^$\\%\n]|\\.|\n(?!\n))++\$\$? )
      | \\begin\{{(?P<formula>(?:equation|align|gather|multline|eqnarray|displaymath)\*?)\}}
      | (?P<formula_end> \\end\{{(?:equation|align|gather|multline|eqnarray|displaymath)\*?\}} | \\[\])] )
      | (?P<formula_start> \\[\[(] )
      | (?P<space> \\begin\{{tabular\}}{_GROUP} | \\(?:begin|end)\{{[^{{}}]*+\}} (?:\[[htbpH!]+\])?
          | \\\\\*?(?:\[[-\d.]+\w\w\])? )
      | (?P<accent> \\(?:["'`^~=.]|[uvHcdbrkt](?![a-zA-Z]))\ ?
          (?:\{{(?:\\[ij]\ ?|[^\W\d_]{{0,2}})\}} | \\[ij](?![a-zA-Z])\ ? | [^\W\d_]) )
      | \\(?P<macro>[a-zA-Z@]+)\*? (?P<gap>\ *) | \\(?P<sign>.)
      | ---? | `` | '' | \}}\{{ | [{{}}~&]""",
    re.VERBOSE,
)
_ARGUMENT = re.compile(rf"{_OPTIONS}\s*({_GROUP})")
_ASIDE = re.compile(rf"\\(?:thanks|footnote|inst)\s*{_GROUP}")
_AUTHOR_END = re.compile(r"\\(?:and|And|AND)\b")
_SPELLER = LatexNodes2Text()


def read(data: bytes, url: str) -> Document:
    source, reader = decode(data), _Reader()
    lines = tidy_lines(reader.text(source))
    headings, stated, line, counted = {}, dict[str, str](), 0, 0
    for macro, at in reader.marked:
        line, counted = line + source.count("\n", counted, at), at
        if argument := _ARGUMENT.match(source, at, at + LONGEST_ARGUMENT):
            latex = _ASIDE.sub("", argument[1])
            if macro in SECTIONS:
                headings[line] = _phrase(latex)
            else:
                stated.setdefault(macro, latex)
    authors = [_phrase(one.partition("\\\\")[0]) for one in _AUTHOR_END.split(stated.pop("author", ""))]
    fields = {name: _phrase(latex) for name, latex in stated.items()}
    title, links = fields.pop("title", ""), absolute_links(reader.links, url)
    return Document(
        url, title, split_lines(lines, headings), links, normalise_fields(fields | {"author": authors})
    )


def _phrase(latex: str) -> str:
    return " ".join(_Reader().text(latex).split())


class _Reader:
    def __init__(self) -> None:
        self.marked: list[tuple[str, int]] = []  # each macro of a section or a field, and where it ends
        self.links: list[str] = []
        self._is_in_formula = False

    def text(self, latex: str) -> str:
        return unicodedata.normalize("NFC", rewrite(_TOKEN, self._shown, latex))

    def _shown(self, token: re.Match[str]) -> str:
        match token.lastgroup:
            case "unseen":
                return ""
            case "listed" | "verbatim" | "maths":
                return token[token.lastgroup]
            case "address":
                self.links.append(token["address"].replace("\\", ""))
                return self.links[-1] if token["link"] == "url" else ""
            case "formula" | "formula_start" | "formula_end":
                self._is_in_formula = token.lastgroup != "formula_end"
                return " "
            case "space":
                return " "
            case "gap" if token["macro"] in SECTIONS or token["macro"] in FIELDS:
                self._is_in_formula = False
                self.marked.append((token["macro"], token.end()))
                return " "
        return token[0] if self._is_in_formula else _spelled_token(token)


def _spelled_token(token: re.Match[str]) -> str:
    if token["accent"]:
        return _spelled(token[0])
    if sign := token["sign"]:
        return sign if sign in "%&$#_{}" else " "
    if not (macro := token["macro"]):
        return LIGATURES.get(token[0], "")
    if macro in STYLES or macro in LOGOS:
        return macro + token["gap"] if macro in LOGOS else ""
    symbol = _spelled(f"\\{macro}")
    if len(symbol) == 1 and symbol.isalpha():  # as in `Stra\ss e`, where the space only ends the macro
        return symbol
    return symbol + token["gap"] if len(symbol) == 1 else " "


@lru_cache(maxsize=4096)
def _spelled(latex: str) -> str:
    try:
        return str(_SPELLER.latex_to_text(latex)).strip()
    except Exception:  # it fails in many ways on a macro without its arguments
        return ""
