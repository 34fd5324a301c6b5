"""Shows the knowledge base to people: concepts, documents and links."""
