"""The errors that users see."""

from collections.abc import Iterable
lazy from difflib import get_close_matches

from combatlog.i18n import tr


class Refused(Exception):
    """Input that cannot be parsed or executed. Nothing was written."""

    def __init__(self, message: str, *, hint: str = "", column: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.column = column  # zero-based offset of the offending token in the line

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".rstrip()


class MissingRoll(Refused):
    """The outcome needs a roll that was not typed, and that no sheet can supply."""

    def __init__(self, message: str, *, hint: str, unit: str, name: str, purpose: str) -> None:
        super().__init__(message, hint=hint)
        self.unit = unit
        self.name = name
        self.purpose = purpose
        self.action = 0  # the recorded action that lacks the roll, or 0 for the request's own commands


class Conflict(Refused):
    """The log has changed since the request was made."""


class Forbidden(Refused):
    """The actor may not send this request."""


class UnreadableLog(Refused):
    """The file is a log, but has been damaged."""

    def __init__(self, message: str) -> None:
        super().__init__(message, hint=tr("`combatlog salvage LOG NEW` saves every intact record."))


class DamagedLog(UnreadableLog):
    """A stored record fails its hash or consistency check."""

    def __init__(self, record: int, cause: str) -> None:
        super().__init__(tr("Record {record} of the log is damaged: {cause}.", record=record, cause=cause))
        self.record = record


def suggest_close_match(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """Return a hint that names the choice most similar to `word`, or "" if none reaches `cutoff`."""
    choices_by_key = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), choices_by_key, n=1, cutoff=cutoff)
    return tr("Did you mean {word}?", word=choices_by_key[close[0]]) if close else ""
