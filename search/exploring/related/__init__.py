"""The documents that are related to a set of documents, by links, concepts and vectors."""
