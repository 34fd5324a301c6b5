"""Finds documents and passages by their terms, labels and vectors."""
