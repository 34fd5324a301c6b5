"""Matches a query with passages by their vectors."""
