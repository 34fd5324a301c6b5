"""Text above the line: superscripts, which must not spoil a word, and ruby, which must not split one.

A reader encloses such text in marks as it goes, and settles the paragraph once it is whole.
"""

import re

# Noncharacters, which no text holds.
RAISED, RAISED_END, READING, READING_END = "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"  # typed as characters, in place of a style
CONTEXT = 8  # characters before a superscript that can decide whether it is part of the word

_UNMARKED = dict.fromkeys(map(ord, (RAISED, RAISED_END, READING, READING_END)))
_MARKED = re.compile(f"[{RAISED}-{READING_END}{SUPERSCRIPTS}]")
_TYPED = re.compile(f"{RAISED}[^{RAISED}{RAISED_END}]*|((?<![⁻⁺])[{SUPERSCRIPTS}]+)|[{SUPERSCRIPTS}]+")
_DIGITS = str.maketrans(SUPERSCRIPTS, "0123456789")
_RAISED = re.compile(f"{RAISED}([^{RAISED}{RAISED_END}]*){RAISED_END}")
_READING = re.compile(f"{READING}([^{READING}{READING_END}]*){READING_END}")
_PART_OF_WORD = re.compile(  # matched against `before^superscript`
    r"""(?: \b[A-Za-zα-ω] \^ [\w+−-]{1,4}                          # x², Mme
          | (?:\b|\d)(?:[cdkmnµμ]?m|ft|yd|mi|mc|sin|cos|tan) \^ [23]  # km²
          | \d \^ (?i:st|nd|rd|th|e|er|re|ère|[eè]me|nde|de|ste|[oºª])
          | \b[IVX]+ \^ (?:e|er|ème|th)
          | \b(?:Ca|Mg|Fe|Cu|Zn|Al|Mn) \^ \d[+−-]
        )\Z""",
    re.VERBOSE,
)
_POWER_OF_TEN = re.compile(r"\b10\^[+−-]?\d+\Z")
_ISOTOPE = re.compile(r"(?:[CFHNOPSU]|He)\b")
_IDEOGRAPHS = re.compile(r"[\u3005\u3400-\u9fff\uf900-\ufaff]*")


def raised(text: str) -> str:
    return f"{RAISED}{text}{RAISED_END}"


def reading(text: str) -> str:
    return f"{READING}{text}{READING_END}"


def settle(text: str) -> tuple[str, str]:
    """A paragraph without its marks, and the readings that stood above it."""
    if text.isascii() or not _MARKED.search(text):
        return text, ""
    text = _TYPED.sub(lambda match: raised(match[0]) if match[1] else match[0], text)
    parts = _READING.split(text)
    text = _RAISED.sub(_lowered, "".join(parts[::2]).replace(RAISED_END + RAISED, ""))
    readings = "".join(
        above if _IDEOGRAPHS.fullmatch(base) and above[:1] >= "\u3040" else f" {above}"
        for base, above in zip(parts[::2], parts[1::2], strict=False)
    )
    return text.translate(_UNMARKED), " ".join(readings.translate(_UNMARKED).split())


def _lowered(match: re.Match[str]) -> str:
    """A superscript on the line, with a space wherever it would run into a word that it is no part of."""
    text, mark = match.string, match[1]
    before, after = text[max(match.start() - CONTEXT, 0) : match.start()], text[match.end() : match.end() + 1]
    if _PART_OF_WORD.search(f"{before}^{mark.rstrip().translate(_DIGITS)}"):
        return mark
    if _POWER_OF_TEN.search(f"{before}^{mark}"):
        return f"^{mark}"
    follows_word = bool(before[-1:].strip(" \t\n([")) and mark[:1].isalnum()
    is_isotope = not follows_word and mark.isdigit() and _ISOTOPE.match(text, match.end())
    leads_word = after.isalnum() and mark[-1:].isalnum() and not is_isotope
    return " " * follows_word + mark + " " * leads_word
