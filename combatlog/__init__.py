"""An event-sourced combat log and replay system for tabletop RPGs. The Python API is in `combatlog.api`."""

lazy from combatlog.api import Conflict, Log, Refused

__all__ = ["Conflict", "Log", "Refused"]
