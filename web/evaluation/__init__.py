"""Evaluations that are run from the page."""
