"""Simplexes, semNet and ERank: arrays in, arrays out."""
