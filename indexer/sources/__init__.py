"""Where documents come from, and what has changed there."""
