"""Parses XML from an unknown source into a tree without namespaces."""

from collections.abc import Container, Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from semplex.core.errors import SemplexError

DEEPEST_NESTING = 200  # readers recurse over the tree


def parse_xml(data: bytes) -> Element:
    """The root element. Raises SemplexError for entities and deep nesting, and ExpatError for bad XML.

    Names lose their namespace, so that the dialects of a format read alike. Only references to
    relationships keep a prefix, as in `r:id`, because they stand beside a plain `id`.
    """
    builder = TreeBuilder()
    depth = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > DEEPEST_NESTING:
            raise SemplexError(
                f"The file nests its content over {DEEPEST_NESTING} levels deep. Save it as PDF or text."
            )
        builder.start(_local(name), {_attribute(key): value for key, value in attributes.items()})

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(_local(name))

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = _refuse_entity
    parser.Parse(data, True)
    return builder.close()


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
def _local(name: str) -> str:
    return name.rpartition(" ")[2]


@lru_cache(maxsize=1024)
def _attribute(name: str) -> str:
    return f"r:{_local(name)}" if "/relationships " in name else _local(name)


def _refuse_entity(*_: object) -> None:
    raise SemplexError(
        "The file declares XML entities, which are never expanded. Open it and save it again without them."
    )
