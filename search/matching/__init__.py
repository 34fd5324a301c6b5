"""Tells the hits that match a query as a whole from the weak ones."""
