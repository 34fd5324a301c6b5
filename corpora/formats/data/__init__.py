"""Tables and other files of records."""
