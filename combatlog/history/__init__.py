"""Stored steps, the tree of actions that they form, and corrections."""
