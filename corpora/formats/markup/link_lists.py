"""Recognises tables of contents, indexes and menus by how much of their text is links."""

import re
from collections.abc import Iterator

from semplex.corpora.formats.markup.blocks import Block

FEWEST_LINKS = 5  # a shorter list is more likely a "see also" than navigation
DENSITY = 0.7  # the share of a list's characters that are inside links
LONGEST_LABEL = 60  # unlinked text between the entries of a list, such as an index's head word

_HOST = re.compile(r"\s*(?:[a-z]+:)?//(?:www\.)?([^/?#]+)", re.IGNORECASE)


def without_link_lists(blocks: list[Block], site: str = "") -> list[Block]:
    """The blocks that are not part of a list of links to local pages, or to pages on the host `site`.

    A list of links to other sites is the writer's own reading list, and stays. So do headings, code
    listings and pictures.
    """
    dropped: set[int] = set()
    for run in _runs(blocks):
        entries = blocks[run.start : run.stop]
        if sum(len(entry.links) for entry in entries) >= FEWEST_LINKS and _is_dense(entries):
            leaving = [any(_leaves(link, site) for link in entry.links) for entry in entries]
            if 2 * sum(leaving) < sum(bool(entry.links) for entry in entries):
                dropped.update(position for position, leaves in zip(run, leaving, strict=True) if not leaves)
    return [it for position, it in enumerate(blocks) if position not in dropped or (it.notes and not it.text)]


def web_host(link: str) -> str:
    """The host that a link names, if it does, without `www.`."""
    return match[1].lower() if (match := _HOST.match(link)) else ""


def _leaves(link: str, site: str) -> bool:
    return web_host(link) not in ("", site) or link.startswith("mailto:")


def _runs(blocks: list[Block]) -> Iterator[range]:
    """Stretches that start and end with a block of links, and hold nothing else but short labels."""
    run = range(0)
    for position, block in enumerate(blocks):
        if not block.tag and block.links and _is_dense([block]):
            run = range(run.start if run else position, position + 1)
        elif run and (block.tag or len(block.text) - block.linked > LONGEST_LABEL):
            yield run
            run = range(0)
    yield run


def _is_dense(blocks: list[Block]) -> bool:
    return sum(block.linked for block in blocks) >= DENSITY * sum(len(block.text) for block in blocks)
