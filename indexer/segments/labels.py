"""What a document is called and filed under. It is searched like the title, and is in no passage."""

from pathlib import PurePosixPath

from semplex.corpora.document import Document
from semplex.corpora.formats.table import FORMATS

LABEL_FIELDS = ("author", "keywords", "aliases", "description", "summary", "subject", "to", "cc")
UPLOADS = "uploads/"
_FILE_TYPES = frozenset(one.name for one in FORMATS)


def labels_of(document: Document) -> str:
    values = [document.fields[name] for name in LABEL_FIELDS if name in document.fields]
    labels = [str(item) for value in values for item in (value if isinstance(value, list) else [value])]
    labels += _place(document)
    return "; ".join(label for label in labels if label != document.title)


def _place(document: Document) -> list[str]:
    """A file's folders and name. The suffix would match every file of its kind, and `type:` finds those."""
    kind, path = document.fields.get("type"), PurePosixPath(document.id.removeprefix(UPLOADS))
    is_file = isinstance(kind, str) and kind in _FILE_TYPES and "#" not in path.suffix
    return [*path.parent.parts, path.stem] if is_file else []
