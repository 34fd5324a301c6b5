"""Immutable batches of documents, with their postings."""
