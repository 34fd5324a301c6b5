"""SubRip, WebVTT and SubStation subtitles: what is said, without numbers, times and styles."""

import html
import re

from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.plain.blanking import rewrite, tidy_lines
from semplex.corpora.passages import split_lines

_UNSPOKEN = re.compile(
    r"""^(?:\d+\ *\n)? [\d:.,]++\ *-->.* | \AWEBVTT.*(?:\n[\w-]+:\ .*)* | ^(?:STYLE|REGION)(?:\n(?!.*-->).+)+
      | <v[\ .](?P<voice>[^<>\n]*+)> | </?[a-zA-Z\d][^<>\n]*+> | \{\\[^{}\n]*+\} | (?P<space>\\[Nnh])
      | ^Dialogue:(?:[^,\n]*+,){9} | \A\[Script\ Info\](?s:.*?)^\[Events\]\nFormat:.*""",
    re.VERBOSE | re.MULTILINE,
)


def read(data: bytes, url: str) -> Document:
    text = rewrite(_UNSPOKEN, _shown, decode(data))
    return Document(
        url, "", split_lines([html.unescape(line).replace("\n", " ") for line in tidy_lines(text)])
    )


def _shown(markup: re.Match[str]) -> str:
    return f"{markup['voice']}: " if markup["voice"] else " " if markup["space"] else ""
