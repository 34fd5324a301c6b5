"""Text analysis, postings and commits; builds the knowledge base."""

from semplex.core.errors import SemplexError
from semplex.corpora.records.columns import Columns
from semplex.indexer.check import check_index
from semplex.indexer.export import export_knowledge
from semplex.indexer.stages import Report
from semplex.indexer.unfiled import add_documents, delete_documents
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
