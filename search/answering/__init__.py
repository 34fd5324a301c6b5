"""Deep mode: a cross-encoder reads the best passages for a question."""
