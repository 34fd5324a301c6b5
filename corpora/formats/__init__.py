"""One reader for each file format, and the table that names them."""
