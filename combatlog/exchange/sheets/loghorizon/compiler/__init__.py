"""Compile the clauses of official skill text into the effect model. text.py is the entry point."""
