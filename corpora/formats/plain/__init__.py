"""Text that is read line for line, so that a hit can give its line, and MDX."""
