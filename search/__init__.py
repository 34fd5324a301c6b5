"""From a query to fused hits, and from hits to measures of their quality."""

from semplex.core.errors import SemplexError
from semplex.search.engine import Engine
from semplex.search.exporting.formats import export
from semplex.search.extensions import Candidate
from semplex.search.highlight.excerpt import Excerpt
from semplex.search.hit import Hit
from semplex.search.results import Results

__all__ = ["Candidate", "Engine", "Excerpt", "Hit", "Results", "SemplexError", "export"]
