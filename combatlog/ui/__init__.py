"""The front ends: command line, table prompt and browser."""
