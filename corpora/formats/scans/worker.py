"""Recognises pages in processes of their own, as files are read. The workers run this module."""

import os
from pathlib import Path

from msgspec import msgpack

from semplex.corpora.files.fault import Fault
from semplex.corpora.files.worker import Workers, work
from semplex.corpora.formats.scans.finding import scanner
from semplex.corpora.reading import read_content

MOST_SECONDS = 300.0  # a page of a newspaper takes about a minute
MOST_MEGABYTES = 3_072

recognisers = Workers("semplex.corpora.formats.scans.worker")


def recognise_isolated(path: bytes, page: int, content: bytes | None = None) -> str | Fault:
    """A page's text, with a paragraph a line. Given the file's `content`, this opens nothing."""
    reply = recognisers.ask((path, page, content), MOST_SECONDS, MOST_MEGABYTES)
    return reply if isinstance(reply, Fault) else msgpack.decode(reply, type=str)


def _recognise(path: Path, page: int, content: bytes | None) -> str:
    module = scanner(path)
    assert module
    return "\n".join(recognise(module.render(read_content(path) if content is None else content, page)))


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each thread's buffers would count against the limit
    from semplex.corpora.formats.scans.recognition import recognise

    work(_recognise)
