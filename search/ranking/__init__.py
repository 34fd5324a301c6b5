"""Scores the candidates by each signal, and fuses the signals into one ranking."""
