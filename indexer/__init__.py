"""Text analysis, postings and commits; builds the knowledge base."""

from semplex.corpora.errors import SemplexError
from semplex.indexer.update import Report, update_index

__all__ = ["Report", "SemplexError", "update_index"]
