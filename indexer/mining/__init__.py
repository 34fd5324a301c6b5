"""Builds the knowledge base and the citation graph from the segments."""
