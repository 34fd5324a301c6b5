"""Corrects the words of a query that the index lacks, from the collection's own vocabulary."""

from semplex.search.spelling.correction import Correction, correct

__all__ = ["Correction", "correct"]
