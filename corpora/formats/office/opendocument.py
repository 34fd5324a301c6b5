"""What OpenDocument texts and spreadsheets have in common."""

from semplex.core.errors import SemplexError
from semplex.corpora.formats.office.archive import LOCKED, Archive


def refuse_locked(archive: Archive) -> None:
    """Raises SemplexError if the manifest says that the parts are encrypted."""
    if archive.optional_xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
        raise SemplexError(LOCKED)
