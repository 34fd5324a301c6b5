"""Applies a caller's choices to the settings that an index remembers."""

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.indexer.storage.manifest import Manifest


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
