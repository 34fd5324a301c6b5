"""Shows why a hit matches: its passage, snippet and marks."""
