"""Adds the concepts that the query's contexts and semNet agree on, and the documents that have them."""
