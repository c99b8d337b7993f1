"""The Markdown and CSV formats of `export`."""
