"""Writers of files that people take away, and that the readers take back."""
