"""The Model Context Protocol, by which assistants use an index."""
