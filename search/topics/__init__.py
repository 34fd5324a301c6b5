"""The topics of a collection, or of the matches of a query."""
