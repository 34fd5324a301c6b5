"""Phrases, exclusions, filters and facets: what decides which documents may be hits."""
