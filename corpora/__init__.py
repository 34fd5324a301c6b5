"""Readers of documents and query sets, and the sample collection."""
