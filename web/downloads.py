"""Answers that a browser saves as a file."""

import io
import re

from flask import Response, send_file

LONGEST_NAME = 60  # characters


def download(content: str | bytes, name: str, suffix: str, media_type: str) -> Response:
    """Only the letters and digits of `name` are used. CSV gets the mark by which Excel knows UTF-8."""
    if isinstance(content, str):
        content = content.encode("utf-8-sig" if suffix == ".csv" else "utf-8", errors="replace")
    stem = "-".join(re.findall(r"[^\W_]+", name))[:LONGEST_NAME] or "semplex"
    return send_file(io.BytesIO(content), media_type, as_attachment=True, download_name=stem + suffix)
