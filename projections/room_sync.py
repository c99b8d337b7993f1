"""Counters that differ between the log and a CCFOLIA room, and the chat commands that would update the room."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from combatlog.engine.chat_commands import get_counter_value, get_status_value
from combatlog.history.branch_view import BranchView
from combatlog.history.state_diff import Change
from combatlog.i18n import tr
from combatlog.model.commands import MoveCounter
lazy from combatlog.exchange.ccfolia.import_history import get_imported_commands


class RoomFix(Struct, frozen=True):
    """`line` is typed in the room as the character `name`."""

    name: str
    line: str
    room: int  # in the latest export
    log: int
    after_earlier_fixes: str = ""  # the command if the fixes of earlier corrections were already posted


def find_room_fixes(view: BranchView, changes: Sequence[Change]) -> list[RoomFix]:
    """Return fixes for the `changes` of a correction. `view` may be from before or after it."""
    fixes = []
    for last in _iter_last_changes(view) if changes else ():
        unit = view.battle.units.get(last.unit)
        for change in changes:
            if (
                unit
                and change.unit == unit.name
                and (values := _get_changed_values(change, last))
                and last.after != values[1]
            ):
                fix = _build_fix(last, values[1])
                earlier = "" if values[0] == last.after else _format_chat_line(last.label, values[1] - values[0])
                fixes.append(RoomFix(fix.name, fix.line, fix.room, fix.log, earlier))
    return fixes


def find_room_differences(view: BranchView) -> list[RoomFix]:
    """Return a fix for each counter whose value in the log differs from the latest export."""
    fixes = []
    for last in _iter_last_changes(view):
        unit = view.battle.units.get(last.unit)
        value = get_counter_value(unit, last.key, last.is_status) if unit else None
        if value is not None and value != (max(0, last.after) if last.is_status else last.after):
            fixes.append(_build_fix(last, value))
    return fixes


def format_room_fix(fix: RoomFix) -> str:
    text = tr(
        "In CCFOLIA, as {name}: {line} ({room} → {log})", name=fix.name, line=fix.line, room=fix.room, log=fix.log
    )
    if not fix.after_earlier_fixes:
        return text
    return tr("{fix}, or {line} if the room has had the earlier fixes", fix=text, line=fix.after_earlier_fixes)


def _iter_last_changes(view: BranchView) -> Iterator[MoveCounter]:
    if view.timeline.imported:
        commands = (
            each for each in get_imported_commands(view) if isinstance(each, MoveCounter) and each.counted != "late"
        )
        yield from {(command.unit, command.key): command for command in commands}.values()


def _get_changed_values(change: Change, last: MoveCounter) -> tuple[int, int] | None:
    """Return the counter's old and new values if `change` affects it."""
    before, after = change.before, change.after
    if last.is_status and isinstance(before, tuple) and isinstance(after, tuple):
        before, after = get_status_value(before, last.key), get_status_value(after, last.key)
    elif last.is_status or change.what != last.key:
        return None
    return (before, after) if isinstance(before, int) and isinstance(after, int) and before != after else None


def _build_fix(last: MoveCounter, value: int) -> RoomFix:
    return RoomFix(last.name, _format_chat_line(last.label, value - last.after), last.after, value)


def _format_chat_line(label: str, amount: int) -> str:
    return f":{label}{amount:+}"
