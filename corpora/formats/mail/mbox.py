"""A mailbox: one document, in which each message stands under its subject."""

import re

from semplex.corpora.document import Document
from semplex.corpora.formats.mail import eml
from semplex.corpora.passages import Section, split_sections

_SEPARATOR = re.compile(rb"^From \S+ +\w{3} \w{3} .*\n", re.MULTILINE)  # a sender and a date


def read(data: bytes, url: str) -> Document:
    messages = [eml.read(message, url) for message in _SEPARATOR.split(data) if message.strip()]
    sections = (
        Section([message.title, *(passage.text for passage in message.passages)], message.title)
        for message in messages
    )
    links = dict.fromkeys(link for message in messages for link in message.links)
    return Document(url, "", split_sections(sections), tuple(links))
