"""How a reader tells of what it had to leave out, while the rest of the file is indexed."""

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document

UNREAD = "unread_parts"  # a field: for each part of the document that was not read, the cause and the remedy
MOST_REASONS = 100  # that are listed for one file


class PartlyReadError(SemplexError):
    """Raised after a file's last record, if some were left out. Those that came before it are sound."""

    def __init__(self, reasons: list[str]) -> None:
        super().__init__(reasons[0])
        more = len(reasons) - MOST_REASONS
        self.reasons = reasons[:MOST_REASONS] + [f"{more:,} more are left out. Mend these first."] * (
            more > 0
        )


def unread_parts(document: Document) -> list[str]:
    reasons = document.fields.get(UNREAD)
    return list(map(str, reasons[:MOST_REASONS])) if isinstance(reasons, list) else []
