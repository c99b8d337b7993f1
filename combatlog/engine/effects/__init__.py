"""Executes the effect model of `model/modifiers.py` and `model/sheets.py`, in any game."""
