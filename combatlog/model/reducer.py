"""The reducer. It assigns the values that events state and applies no rule, so a rule fix changes no old log."""

from collections.abc import Callable, Iterable
from typing import Any, get_args

from msgspec.structs import replace

from combatlog.model import events as e
from combatlog.model.state import Battle, SpentAction


def apply_events(battle: Battle, events: Iterable[e.Event]) -> Battle:
    """Apply events to the battle, in place."""
    for event in events:
        if apply := REDUCERS[type(event)]:
            apply(battle, event)
    return battle


def _apply_battle_opened(battle: Battle, event: e.BattleOpened) -> None:
    battle.number, battle.phase, battle.round = event.number, event.phase, 0
    battle.side = battle.first = battle.turn = None
    battle.field, battle.deeds, battle.rolls = {}, {}, {}
    battle.title, battle.departed = "", ()
    battle.counts = {per: counts for per, counts in battle.counts.items() if per == "scenario"}


def _apply_session_opened(battle: Battle, event: e.SessionOpened) -> None:
    battle.session, battle.session_title = battle.session + 1, event.title


def _apply_phase_entered(battle: Battle, event: e.PhaseEntered) -> None:
    if event.round != battle.round:
        battle.round, battle.rolls = event.round, {}
        if "round" in battle.counts:
            battle.counts = {per: counts for per, counts in battle.counts.items() if per != "round"}
    battle.phase, battle.side, battle.deeds = event.phase, event.side, {}


def _apply_turn_opened(battle: Battle, event: e.TurnOpened) -> None:
    battle.turn = event.unit
    if event.unit in battle.deeds:
        battle.deeds = {**battle.deeds, event.unit: ()}


def _apply_turn_ended(battle: Battle, event: e.TurnEnded) -> None:
    battle.units[event.unit] = replace(battle.units[event.unit], acted=True, waiting=False)
    if battle.turn == event.unit:
        battle.turn = None


def _apply_acted_changed(battle: Battle, event: e.ActedChanged) -> None:
    units, acted = battle.units, event.acted
    for unit in event.units:
        units[unit] = replace(units[unit], acted=acted, waiting=False)


def _apply_joined(battle: Battle, event: e.Joined) -> None:
    battle.units[event.joiner.id] = event.joiner


def _apply_left(battle: Battle, event: e.Left) -> None:
    if event.retired:
        battle.departed += (battle.units[event.unit],)
    _remove_unit(battle, event)


def _apply_benched(battle: Battle, event: e.Benched) -> None:
    battle.bench = {**battle.bench, event.unit: battle.units[event.unit]}
    _remove_unit(battle, event)


def _apply_unbenched(battle: Battle, event: e.Unbenched) -> None:
    returning, units = battle.bench[event.unit], list(battle.units.values())
    battle.bench = {unit.id: unit for unit in battle.bench.values() if unit is not returning}
    later = (index for index, unit in enumerate(units) if unit.side == "pc" and unit.number > returning.number)
    units.insert(next(later, len(units)), returning)
    battle.units.clear()
    battle.units.update({unit.id: unit for unit in units})


def _apply_unit_updated(battle: Battle, event: e.UnitUpdated) -> None:
    battle.units[event.unit] = event.after


def _remove_unit(battle: Battle, event: e.Left | e.Benched) -> None:
    del battle.units[event.unit]
    if battle.turn == event.unit:
        battle.turn = None
    # A unit that joins later with the same id inherits no counts.
    prefix = f"{event.unit}/"
    if event.unit in battle.deeds:
        battle.deeds = {unit: deeds for unit, deeds in battle.deeds.items() if unit != event.unit}
    if battle.counts:
        battle.counts = {
            per: {key: count for key, count in counts.items() if not key.startswith(prefix)}
            for per, counts in battle.counts.items()
        }


def _apply_declared(battle: Battle, event: e.Declared) -> None:
    for timing in event.spends:
        declaration, deeds = SpentAction(timing, event.assumed), battle.deeds.get(event.unit, ())
        if declaration not in deeds:
            battle.deeds = battle.deeds.copy()
            battle.deeds[event.unit] = (*deeds, declaration) if deeds else (declaration,)


def _apply_rolled(battle: Battle, event: e.Rolled) -> None:
    slot = event.slot
    if slot and slot.round == battle.round and slot.battle == battle.number:
        key = f"{slot.roller}/{slot.purpose}"
        if slot.nth >= battle.rolls.get(key, 0):
            battle.rolls = battle.rolls.copy()
            battle.rolls[key] = slot.nth + 1


def _apply_hp_changed(battle: Battle, event: e.Damaged | e.Healed) -> None:
    unit = battle.units[event.unit]
    unit = battle.units[event.unit] = replace(unit, pools=unit.pools.copy())
    unit.pools["hp"] = event.after


def _apply_pool_changed(battle: Battle, event: e.PoolChanged) -> None:
    unit = battle.units[event.unit]
    unit = battle.units[event.unit] = replace(unit, pools=unit.pools.copy())
    unit.pools[event.pool] = event.after


def _apply_maximum_changed(battle: Battle, event: e.MaximumChanged) -> None:
    unit = battle.units[event.unit]
    battle.units[event.unit] = replace(unit, maxima={**unit.maxima, event.pool: event.after})


def _apply_sheet_changed(battle: Battle, event: e.SheetChanged) -> None:
    unit = battle.units[event.unit]
    sheet = {**unit.sheet, event.key: event.after}
    battle.units[event.unit] = replace(unit, sheet={key: value for key, value in sheet.items() if value is not None})


def _apply_status_changed(battle: Battle, event: e.StatusChanged) -> None:
    unit = battle.units[event.unit]
    battle.units[event.unit] = replace(unit, statuses=_replace_item(unit.statuses, event.before, event.after))


def _apply_active_effect_changed(battle: Battle, event: e.ActiveEffectChanged) -> None:
    unit = battle.units[event.unit]
    effects = _replace_item(unit.active_effects, event.before, event.after)
    battle.units[event.unit] = replace(unit, active_effects=effects)


def _replace_item[T](items: tuple[T, ...], before: T | None, after: T | None) -> tuple[T, ...]:
    index = items.index(before) if before in items else len(items)
    return items[:index] + ((after,) if after else ()) + items[index + 1 :]


def _apply_stock_changed(battle: Battle, event: e.StockChanged) -> None:
    skills = battle.units[event.unit].skills
    updated = tuple(replace(skill, stock=event.after) if skill.name == event.item else skill for skill in skills)
    _update_unit(battle, event.unit, skills=updated)


def _apply_counted(battle: Battle, event: e.Counted) -> None:
    counts = {**battle.counts.get(event.per, {}), f"{event.unit}/{event.what}": event.count}
    battle.counts = {**battle.counts, event.per: counts}


def _apply_field_changed(battle: Battle, event: e.FieldChanged) -> None:
    field = {**battle.field, event.name: event.value}
    battle.field = {name: value for name, value in field.items() if value is not None}


def _update_unit(battle: Battle, unit: str, **changes: object) -> None:
    battle.units[unit] = replace(battle.units[unit], **changes)


REDUCERS: dict[type, Callable[[Battle, Any], None] | None] = {
    **dict.fromkeys(get_args(e.Event)),  # events that are not listed below change no state
    e.BattleOpened: _apply_battle_opened,
    e.PhaseEntered: _apply_phase_entered,
    e.TurnOpened: _apply_turn_opened,
    e.TurnEnded: _apply_turn_ended,
    e.ActedChanged: _apply_acted_changed,
    e.Joined: _apply_joined,
    e.Left: _apply_left,
    e.Benched: _apply_benched,
    e.Unbenched: _apply_unbenched,
    e.UnitUpdated: _apply_unit_updated,
    e.SessionOpened: _apply_session_opened,
    e.Declared: _apply_declared,
    e.Rolled: _apply_rolled,
    e.Damaged: _apply_hp_changed,
    e.Healed: _apply_hp_changed,
    e.PoolChanged: _apply_pool_changed,
    e.MaximumChanged: _apply_maximum_changed,
    e.SheetChanged: _apply_sheet_changed,
    e.StatusChanged: _apply_status_changed,
    e.ActiveEffectChanged: _apply_active_effect_changed,
    e.StockChanged: _apply_stock_changed,
    e.Counted: _apply_counted,
    e.FieldChanged: _apply_field_changed,
    e.Waited: lambda battle, event: _update_unit(battle, event.unit, waiting=True),
    e.Renamed: lambda battle, event: _update_unit(battle, event.unit, name=event.after),
    e.Revealed: lambda battle, event: _update_unit(battle, event.unit, secret=False),
    e.Tagged: lambda battle, event: _update_unit(battle, event.unit, tags=event.tags),
    e.ConditionChanged: lambda battle, event: _update_unit(battle, event.unit, condition=event.after),
    e.Moved: lambda battle, event: _update_unit(battle, event.unit, position=event.after),
    e.ScenarioOpened: lambda battle, _: setattr(battle, "counts", {**battle.counts, "scenario": {}}),
    e.BattleTitled: lambda battle, event: setattr(battle, "title", event.title),
    e.FirstStrikeWon: lambda battle, event: setattr(battle, "first", event.side),
    e.OptionChanged: lambda battle, event: setattr(battle, "options", {**battle.options, event.name: event.value}),
    e.EffectDefined: lambda battle, event: setattr(battle, "effects", {**battle.effects, event.status: event.effect}),
}
