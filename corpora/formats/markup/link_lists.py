"""Recognises tables of contents, indexes and menus by how much of their text is links."""

from collections.abc import Iterator

from semplex.corpora.formats.markup.blocks import Block

FEWEST_LINKS = 5  # a shorter list is more likely a "see also" than navigation
DENSITY = 0.7  # the share of a list's characters that are inside links
LONGEST_LABEL = 60  # unlinked text between the entries of a list, such as an index's head word


def without_link_lists(blocks: list[Block]) -> list[Block]:
    """The blocks that are not part of a list of links. Headings and code listings always stay."""
    dropped: set[int] = set()
    for run in _runs(blocks):
        entries = blocks[run.start : run.stop]
        if sum(len(entry.links) for entry in entries) >= FEWEST_LINKS and _is_dense(entries):
            dropped.update(run)
    return [block for position, block in enumerate(blocks) if position not in dropped]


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
