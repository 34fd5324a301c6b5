"""A search's matches as a file for another program."""
