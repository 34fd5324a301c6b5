"""Words that an HTML element shows without holding them as text."""

from selectolax.lexbor import LexborNode

SHOWING = frozenset({"img", "area", "input", "select", "abbr", "svg"})
UNSHOWN_INPUTS = frozenset({"hidden", "password", "checkbox", "radio", "range", "color", "file", "search"})
WRAPPERS = frozenset({"a", "span", "small", "font"})
LONGEST_MARK = 3


def shown_texts(node: LexborNode, tag: str) -> list[str]:
    """A picture's description and title, an abbreviation's meaning, or what a form field is filled with."""
    attributes = node.attrs
    if tag == "select":
        option = node.css("option[selected]") or node.css("option")[:1]
        texts: list[str | None] = [it.text() for it in option]
    elif tag == "svg":
        texts = [attributes.get("aria-label"), *(it.text() for it in node.iter() if it.tag == "title")]
    elif tag == "input":
        is_shown = (attributes.get("type") or "").lower() not in UNSHOWN_INPUTS
        texts = [attributes.get("value") or attributes.get("placeholder")] if is_shown else []
    else:
        texts = [attributes.get("alt"), attributes.get("title")]
    return [tidy for text in texts if text and (tidy := " ".join(text.split()))]


def is_note_mark(node: LexborNode, mark: str, before: str) -> bool:
    """Whether a short text that touches the one before is raised by a style, and not by `sup`.

    Style sheets are not read: a number in an element of its own, right after a word, is taken to be one.
    """
    parent = node.parent
    if parent is None or parent.tag not in WRAPPERS or node.prev or node.next:
        return False
    ending = before.rstrip(".,;:")[-3:]
    if mark.isdigit() and len(ending) == 3 and ending.isalpha() and not ending.isupper():
        return True
    stated = " ".join(parent.attrs.get(name) or "" for name in ("style", "class", "role", "epub:type"))
    return any(word in stated.lower() for word in ("super", "noteref", "footnote"))
