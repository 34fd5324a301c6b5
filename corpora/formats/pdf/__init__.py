"""Recovers the structure that a PDF file only draws: words, paragraphs, sections and a title."""
