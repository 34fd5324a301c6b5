"""Other ways to write the typed words: joined or split, in other groups of digits, British or American."""
