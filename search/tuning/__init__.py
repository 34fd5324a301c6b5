"""Fits the signals' weights to judgments."""

from semplex.search.tuning.tuner import Tuning, reset_weights, tune

__all__ = ["Tuning", "reset_weights", "tune"]
