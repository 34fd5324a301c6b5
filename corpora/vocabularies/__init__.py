"""Readers of thesauri, ontologies and lists of synonyms."""
