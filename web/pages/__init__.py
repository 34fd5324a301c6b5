"""The HTML pages, and what they draw."""
