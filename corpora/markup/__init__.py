"""Finds the content in a tree of HTML, for every format that is or renders to HTML."""
