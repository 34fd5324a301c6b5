"""Which models an index uses."""

import os
from pathlib import Path

from semplex.indexer.progress import Progress
from semplex.indexer.storage.manifest import Manifest
from semplex.indexer.vectors.hub import DEFAULT_MODEL, MULTILINGUAL_MODEL, obtain_model
from semplex.indexer.vectors.layout import TOKENIZER
from semplex.indexer.vectors.model import load_model, origin_of

SHORT_NAMES = {"english": DEFAULT_MODEL, "multilingual": MULTILINGUAL_MODEL}


def choose_model(
    vectors: bool | None, model: str | os.PathLike[str] | None, progress: Progress
) -> tuple[bool | None, str | None]:
    """The two settings to remember. Naming a model turns vectors on, once it has been seen to work."""
    if model is None:
        return vectors, None
    name, path = os.fspath(model), Path(model).expanduser()
    if name in SHORT_NAMES and not (path / TOKENIZER).exists():
        name = SHORT_NAMES[name]
    elif path.exists() or name.startswith((".", "~")):
        name = str(path.resolve())
    if vectors is not False:
        load_model(obtain_model(name, progress, insist=True))
    return vectors is not False, name


def wanted_model(manifest: Manifest) -> str:
    """The one that was named, or else the default that the index began with, if that still suits it."""
    settings, known = manifest.settings, manifest.model
    if settings.model:
        return settings.model
    if settings.multilingual:
        return MULTILINGUAL_MODEL
    return origin_of(known) if known and not known.name else DEFAULT_MODEL
