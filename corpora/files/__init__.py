"""Finding the files of a source, turning their bytes into text, and reading them in isolation."""
