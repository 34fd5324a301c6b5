"""Words that show their parts by a change of case or to digits: `shippingCost`, `invoice2021`.

Such a word stays one word, so that it is found in any case and in phrases. Its parts are kept beside it.
"""

import re

import numpy as np

from semplex.core.ragged import Ragged

MOST_PARTS = 8  # more are a hash or an encoding
_LOWER, _UPPER = "a-zß-öø-ÿ", "A-ZÀ-ÖØ-Þ"
_SEAM = re.compile(
    rf"(?<=[{_LOWER}])(?=[{_UPPER}0-9])|(?<=[{_UPPER}])(?=[0-9]|[{_UPPER}][{_LOWER}]{{2}})|(?<=[0-9])(?=[{_LOWER}{_UPPER}])"
)
_SPLIT_WORD = re.compile(r"(?<![^\W_])[^\W_]++(?: [^\W_]++)+")
_KINDS = np.array(
    [chr(byte).isupper() + 2 * chr(byte).isdigit() if byte < 128 else 0 for byte in range(256)], np.uint8
)
_IS_ALPHANUMERIC = np.array([byte > 127 or chr(byte).isalnum() for byte in range(256)])


def split_compound(word: str) -> list[str]:
    parts = _SEAM.split(word) if word.isalnum() else [word]
    return parts if len(parts) <= MOST_PARTS else [word]


def find_compounds(chunks: Ragged) -> list[str]:
    """The compounds in these UTF-8 chunks, as written, with a space between their parts."""
    kinds, is_alphanumeric = _KINDS[chunks.values], _IS_ALPHANUMERIC[chunks.values]
    may_part = (kinds[1:] > 0) & (kinds[1:] + kinds[:-1] < 4) | (kinds[:-1] == 2) & (kinds[1:] < 2)
    places = np.flatnonzero(may_part & is_alphanumeric[1:] & is_alphanumeric[:-1]) + 1
    rows = np.searchsorted(chunks.starts, places, side="right") - 1
    chosen = chunks.take(np.unique(rows[chunks.starts[rows] != places]))
    text = np.insert(chosen.values, chosen.starts[1:], ord("\n")).tobytes().decode()
    return [
        word
        for word in dict.fromkeys(_SPLIT_WORD.findall(_SEAM.sub(" ", text)))
        if word.count(" ") < MOST_PARTS
    ]
