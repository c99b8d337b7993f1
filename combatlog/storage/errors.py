"""The refusals for a log file that cannot be read or written."""

import os

from combatlog.errors import Conflict, Refused, UnreadableLog
from combatlog.history.steps import FORMAT
from combatlog.i18n import tr


class NotALog(Refused):
    def __init__(self, path: str) -> None:
        super().__init__(tr("{path} is not a combat log.", path=path))


def translate_sqlite_error(path: str, cause: str) -> Refused:
    """`cause` is SQLite's message."""
    if "readonly" in cause or "unable to open" in cause:
        return build_access_error(path)
    if "not a database" in cause:
        return NotALog(path)
    if "is locked" in cause:
        return Conflict(tr("Another program is holding {path}. Nothing was written.", path=path))
    if "disk is full" in cause or "disk I/O" in cause:
        return Refused(tr("The disk that holds {path} is full or failing. Nothing was written.", path=path))
    return UnreadableLog(tr("{path} is damaged: {cause}.", path=path, cause=cause[:100]))


def build_access_error(path: str) -> Refused:
    try:
        os.stat(path)
    except PermissionError:
        pass
    except OSError, ValueError:
        hint = tr("`combatlog new {path} --rules frontline` creates one.", path=path)
        return Refused(tr("There is no log at {path}.", path=path), hint=hint)
    else:
        if not os.path.isfile(path):
            return NotALog(path)
    return Refused(tr("{path} or its directory is read-only, or may not be opened. Nothing was written.", path=path))


def build_conflict_error() -> Conflict:
    hint = tr("Nothing was written. Look at the battle, and type the line again if it still applies.")
    return Conflict(tr("Somebody else has just written to this log."), hint=hint)


def build_replaced_file_error(path: str) -> Refused:
    message = tr("{path} was replaced by an older or different log while it was open. Nothing was written.", path=path)
    return Refused(message, hint=tr("Open it again."))


def build_newer_format_error(path: str, format: int) -> Refused:
    message = tr(
        "{path} is in format {format}, and this version reads up to {known}.", path=path, format=format, known=FORMAT
    )
    return Refused(message, hint=tr("Upgrade combatlog."))
