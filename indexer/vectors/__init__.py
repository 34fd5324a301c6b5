"""The vector stage: a sentence model, and an embedding of every passage."""
