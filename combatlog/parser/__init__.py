"""Typed lines to commands."""
