"""Applies a caller's choices to the settings that an index remembers."""

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.indexer.storage.manifest import Manifest
from semplex.indexer.text.languages import AUTOMATIC


def with_settings(manifest: Manifest, **choices: object) -> Manifest:
    """A choice of None leaves its setting alone. What the new settings make invalid is dropped."""
    chosen = {name: value for name, value in choices.items() if value is not None}
    settings = replace(manifest.settings, **chosen)
    if settings.min_cocitations < 1:
        raise SemplexError("An endorsement takes at least one co-citation: set min_cocitations to 1 or more.")
    is_graph_valid = settings.min_cocitations == manifest.settings.min_cocitations
    return replace(
        manifest,
        settings=settings,
        links=manifest.links if is_graph_valid else None,
    )


def with_language(manifest: Manifest, language: str | None) -> Manifest:
    """A name is remembered. AUTOMATIC, or no choice for a new index, leaves it to the text."""
    if language == AUTOMATIC or (language is None and not manifest.generation):
        return with_settings(manifest, recognised=True)
    return with_settings(manifest, language=language, recognised=False) if language else manifest


def calls_for_recognition(before: Manifest, language: str | None) -> bool:
    """Whether this choice makes void what is known of the languages of the text."""
    if language is None:
        return not before.generation
    return language != before.settings.language or before.sample_after is None
