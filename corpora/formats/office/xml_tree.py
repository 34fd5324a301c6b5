"""Parses XML from an unknown source into a tree without namespaces."""

import io
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring, iterparse
from xml.parsers import expat

from semplex.core.errors import SemplexError

DEEPEST_NESTING = 200  # readers recurse over the tree


def parse_xml(data: bytes) -> Element:
    """The root element. Raises SemplexError for entities and deep nesting, and ParseError for bad XML."""
    _refuse_entities(data)
    return localise(fromstring(data))


def stream_xml(data: bytes) -> Iterator[Element]:
    """Each element as it ends, still with its namespaces. Clear it to keep it out of memory."""
    _refuse_entities(data)
    return (element for _, element in iterparse(io.BytesIO(data)))


def localise(root: Element) -> Element:
    """Takes the namespaces off a tree's names, so that the dialects of a format read alike.

    Only references to relationships keep a prefix, as in `r:id`, because they stand beside a plain `id`.
    """
    level = [root]
    for _ in range(DEEPEST_NESTING):
        below: list[Element] = []
        for element in level:
            element.tag = local_name(element.tag)
            if attributes := element.items():
                element.attrib = {_attribute(key): value for key, value in attributes}
            below += element[:]
        if not (level := below):
            return root
    raise SemplexError(
        f"The file nests its content over {DEEPEST_NESTING} levels deep. Save it as PDF or text."
    )


def outermost(root: Element, tags: Container[str], skipped: Container[str] = ()) -> Iterator[Element]:
    """The elements with these tags under `root`, in order, but none inside another or a skipped one."""
    for child in root:
        if child.tag in tags:
            yield child
        elif child.tag not in skipped:
            yield from outermost(child, tags, skipped)


def attribute(root: Element, path: str, name: str) -> str:
    """An attribute of the first element at a path, or ""."""
    element = root.find(path)
    return "" if element is None else element.get(name, "")


def texts(root: Element, tag: str) -> list[str]:
    """The text of each element with this tag that has any."""
    return [text for element in root.iter(tag) if (text := " ".join((element.text or "").split()))]


@lru_cache(maxsize=1024)
def local_name(name: str) -> str:
    return name.rpartition("}")[2]


@lru_cache(maxsize=1024)
def _attribute(name: str) -> str:
    return f"r:{local_name(name)}" if "/relationships}" in name else local_name(name)


def _refuse_entities(data: bytes) -> None:
    """Parses up to the root element, before which any entity must be declared."""
    if b"!" not in data:  # in any encoding that expat reads
        return
    parser = expat.ParserCreate()
    parser.EntityDeclHandler = _refuse_entity
    parser.StartElementHandler = _stop
    with suppress(StopIteration):
        parser.Parse(data, True)


def _stop(*_: object) -> None:
    raise StopIteration


def _refuse_entity(*_: object) -> None:
    raise SemplexError(
        "The file declares XML entities, which are never expanded. Open it and save it again without them."
    )
