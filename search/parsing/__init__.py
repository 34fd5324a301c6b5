"""The steps from an English query to its subnet: words, tags, chunks, strata and the tree."""
