"""Fields, dates and links, in the same form for every format."""
