"""The topics stage."""
