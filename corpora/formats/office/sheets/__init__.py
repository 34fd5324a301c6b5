"""Spreadsheets, with their cells as they are shown."""
