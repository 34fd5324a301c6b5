"""The server of `semplex serve`, and its searcher processes."""
