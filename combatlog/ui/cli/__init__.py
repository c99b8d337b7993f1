"""The command line. `group.py` lists the commands."""

lazy from combatlog.ui.cli.group import cli

__all__ = ["cli"]
