"""The stage that recognises the text of scans and pictures."""
