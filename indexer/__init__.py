"""Text analysis, postings and commits; builds the knowledge base."""

from semplex.core.errors import SemplexError
from semplex.corpora.records.columns import Columns
from semplex.indexer.mining.export import export_knowledge
from semplex.indexer.sources.unfiled import add_documents, delete_documents
from semplex.indexer.stages import Report
from semplex.indexer.storage.check import check_index
from semplex.indexer.update import update_index

__all__ = [
    "Columns",
    "Report",
    "SemplexError",
    "add_documents",
    "check_index",
    "delete_documents",
    "export_knowledge",
    "update_index",
]
