"""Handlers for the GM's commands, which spend no action slot."""

from msgspec.structs import replace

from combatlog.engine.attack import resolve_attack
from combatlog.engine.draft import Draft
from combatlog.engine.effects.durations import apply_temporary_shift
from combatlog.engine.reactions import resolve_roll
from combatlog.engine.rolls import Basis
from combatlog.engine.roster import open_next_battle
from combatlog.model import commands as c
from combatlog.model import events as e
from combatlog.model.formula_parser import parse_formula
from combatlog.model.sheets import Effect, Skill
from combatlog.model.state import Unit


def set_field(draft: Draft, command: c.SetField) -> None:
    open_next_battle(draft)
    for name, value in command.conditions.items():
        draft.emit(e.FieldChanged(name, value))
    draft.rules.after_field(draft)


def set_options(draft: Draft, command: c.SetOptions) -> None:
    for name, value in command.options.items():
        draft.emit(e.OptionChanged(name, value))


def change_hp(draft: Draft, command: c.ChangeHp) -> None:
    """Resolve `command` as an attack with no source unit, so that reactions can answer it."""
    skill = Skill("", kind=command.kind or draft.rules.kinds[0], tags=command.tags, effects=(Effect(command.does),))
    amounts: dict[str, dict[str, c.Roll]] = {command.does: command.amounts} if command.amounts else {}
    resolve_attack(draft, "", skill, command.targets, {} if amounts else {command.does: command.amount}, {}, amounts)


def set_values(draft: Draft, command: c.SetValues) -> None:
    for unit in command.targets:
        # Maxima first, so that `set Aki hp=30 max-hp=30` means the same in either order.
        for key in sorted(command.values | command.shifts, key=lambda key: not key.startswith("max-")):
            if key in command.values:
                _set_value(draft, unit, key, command.values[key])
            if key in command.shifts and command.duration:
                apply_temporary_shift(draft, unit, key, command.shifts[key], command.duration)
            elif key in command.shifts:
                _set_value(draft, unit, key, _get_shifted_value(draft, draft.units[unit], key, command.shifts[key]))
        if command.acted is not None:
            draft.set_acted([draft.units[unit]], command.acted)
        if command.tags is not None:
            draft.emit(e.Tagged(unit, command.tags))
        if command.position:
            draft.move_unit(unit, command.position)


def _get_shifted_value(draft: Draft, unit: Unit, key: str, shift: int) -> int | str:
    rules = draft.rules
    if key.startswith("max-"):
        pool = key.removeprefix("max-")
        return max(0, unit.maxima.get(pool, unit.pools.get(pool, 0)) + rules.get_maximum_penalty(unit, pool) + shift)
    if rules.is_pool(key):
        value = unit.pools.get(key, 0) + shift
        return value if rules.negative_pools else max(0, value)
    current = unit.sheet.get(key, 0)
    return current + shift if isinstance(current, int) else parse_formula(f"{current}{shift:+}").text


def _set_value(draft: Draft, unit_id: str, key: str, value: int | str) -> None:
    rules, unit = draft.rules, draft.units[unit_id]
    if isinstance(value, int) and key.startswith("max-"):
        pool = key[4:]
        draft.emit(
            e.MaximumChanged(unit_id, pool, unit.maxima.get(pool), value - rules.get_maximum_penalty(unit, pool))
        )
        clamp_pool(draft, unit_id, pool)
    elif isinstance(value, int) and rules.is_pool(key):
        # A new pool's first value is its maximum. An imported counter already has values, so it gets none.
        is_new = key not in unit.pools or key in rules.get_starting_pools(unit.side)
        if is_new and key not in unit.maxima and key not in rules.unbounded_pools:
            draft.emit(e.MaximumChanged(unit_id, key, None, max(value, unit.pools.get(key, 0))))
        # Emitted even if the value is unchanged, so that a correction can report that this `set` overwrites it.
        draft.emit(e.PoolChanged(unit_id, key, unit.pools.get(key, 0), value))
        rules.after_set(draft, unit_id, key)
    else:
        draft.emit(e.SheetChanged(unit_id, key, unit.sheet.get(key), value))


def clamp_pool(draft: Draft, unit_id: str, pool: str, rule: str = "") -> None:
    """Lower `pool` to its maximum if it is above it."""
    unit = draft.units[unit_id]
    maximum = max(0, unit.maxima[pool])
    if unit.pools.get(pool, maximum + 1) > maximum:
        draft.set_pool(unit_id, pool, maximum, rule)
        draft.rules.after_set(draft, unit_id, pool)


def change_statuses(draft: Draft, command: c.ChangeStatuses) -> None:
    for unit in command.targets:
        draft.rules.cure_statuses(draft, unit, command.cures)
        for status in command.gains:
            draft.rules.gain_status(draft, unit, status)


def roll_dice(draft: Draft, command: c.RollDice) -> None:
    if rolled := resolve_roll(draft, command.unit, "roll", command.roll, Basis()):
        draft.emit(replace(rolled, label=command.label, secret=command.secret))
