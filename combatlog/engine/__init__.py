"""Deciding commands and judging events, under any rule set."""
