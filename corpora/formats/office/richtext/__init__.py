"""The syntax of RTF."""
