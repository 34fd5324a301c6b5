"""The files of an index, and its commits."""
