"""Word and PowerPoint 97-2003 files. They have a reader only so that they are listed, not passed over."""

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document


def read(data: bytes, url: str) -> Document:
    program, suffix = ("PowerPoint", "pptx") if url.lower().endswith(".ppt") else ("Word", "docx")
    raise SemplexError(
        f"The old {program} 97-2003 format cannot be read. Save the file as .{suffix}, "
        f"in {program} or with `soffice --convert-to {suffix} FILE`."
    )
