"""Suggested values for a field that only some documents have."""
