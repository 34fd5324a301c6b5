"""Notation that is left in extracted text. Its words can be searched for, but no text is about them."""

import re
from collections import Counter

from semplex.indexer.text.analyser import head_of, words

MARKUP = re.compile(
    r"\\[A-Za-z]+"  # a TeX command
    r"|(?<![\w:-])[\w:-]+\.(?i:png|jpe?g|gif|svg)\b"  # the file of a picture
    r"|\b[a-z]+-\d{5,}\b"  # a ticket's number
    r"|\b\w*[ˈˌː]\w*"  # a pronunciation
)


def count_markup(text: str) -> Counter[str]:
    """How often each folded word stands inside markup."""
    return Counter(head_of(word) for word in words(" ".join(MARKUP.findall(text))))
