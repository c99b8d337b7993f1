"""Decide the commands of an imported chat. Its numbers are final, so no armour, cost or stacking rule is applied."""

from msgspec.structs import replace

from combatlog.engine.draft import Draft
from combatlog.model import events as e
from combatlog.model.commands import MarkFight, MoveCounter, Post
from combatlog.model.sheets import Status
from combatlog.model.state import ENDED, Unit

CHAT_FIGHT = "chat"  # the phase of a guessed fight


def decide_post(draft: Draft, command: Post) -> None:
    for rolled in command.rolls:
        unit = rolled.unit if rolled.unit in draft.units else ""
        draft.emit(replace(rolled, unit=unit, speaker=command.speaker, secret=command.secret))
    if not command.rolls:
        draft.emit(e.Noted(f"{command.text} {command.result}".strip(), not command.secret, command.speaker))


def move_counter(draft: Draft, command: MoveCounter) -> None:
    if not command.counted and (command.before != command.after or command.seen == "opening"):
        (_move_status if command.is_status else _move_pool)(draft, draft.units[command.unit], command)


def mark_fight(draft: Draft, command: MarkFight) -> None:
    if draft.battle.phase == ENDED and command.phase != ENDED:
        draft.emit(e.BattleOpened(draft.battle.number + 1, draft.rules.first_phase))
    for unit_id in command.leaving:
        if unit_id in draft.units and not draft.units[unit_id].able:
            draft.emit(e.Left(unit_id))
    if draft.battle.phase != command.phase and not draft.battle.round:  # a correction may have inserted `start`
        draft.enter_phase(command.phase)


def get_counter_value(unit: Unit, key: str, is_status: bool) -> int | None:
    """Return the value of a pool or status as a chat counter, or None if `unit` has no such pool."""
    return get_status_value(unit.statuses, key) if is_status else unit.pools.get(key)


def get_status_value(statuses: tuple[Status, ...], name: str) -> int:
    status = _find_unconditional_status(statuses, name)
    return (status.value or 0) if status else 0


def _find_unconditional_status(statuses: tuple[Status, ...], name: str) -> Status | None:
    return next((status for status in statuses if status.name == name and not status.condition), None)


def _move_pool(draft: Draft, unit: Unit, command: MoveCounter) -> None:
    pool, value = command.key, command.after
    if command.seen != "opening":
        value += unit.pools.get(pool, command.before) - command.before
        # Clamp to the pool's bounds, unless the chat's own value exceeds them.
        value = min(value, max(unit.maxima.get(pool, value), command.after))
        value = value if draft.rules.negative_pools else max(value, min(0, command.after))
    draft.emit(e.PoolChanged(unit.id, pool, unit.pools.get(pool, 0), value, "", command.seen, command.secret))
    # A new token often starts at 0 and is filled in afterwards, so a first value downs nobody.
    if pool == "hp" and unit.condition != "out" and (value > 0 or command.seen != "opening"):
        draft.set_condition(unit.id, "able" if value > 0 else "down")


def _move_status(draft: Draft, unit: Unit, command: MoveCounter) -> None:
    current, value = _find_unconditional_status(unit.statuses, command.key), max(0, command.after)
    if command.seen != "opening":
        value += get_status_value(unit.statuses, command.key) - max(0, command.before)
    status = replace(current or Status(command.key), value=value) if value > 0 else None
    if status == current:
        return
    draft.emit(e.StatusChanged(unit.id, current, status, "", command.seen, command.secret))
    # A status may lower a maximum. The pool itself is left alone, since the chat has its own counter for that.
    for pool, maximum in unit.maxima.items():
        if penalty := draft.rules.get_maximum_penalty(draft.units[unit.id], pool) - draft.rules.get_maximum_penalty(
            unit, pool
        ):
            draft.emit(e.MaximumChanged(unit.id, pool, maximum, maximum - penalty))
