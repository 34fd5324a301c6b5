"""Readers of thesauri, ontologies, lists of synonyms and WordNet."""
