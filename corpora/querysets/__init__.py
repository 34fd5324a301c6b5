"""Queries and their judgments, in the forms that test collections have."""
