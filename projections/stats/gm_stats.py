"""The GM's statistics, from the recorded events."""

from collections.abc import Callable, Container
from typing import Any

from msgspec import Struct

from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.reducer import REDUCERS
from combatlog.model.sheets import Side
from combatlog.model.state import Battle, Unit
from projections.runner import Projection, Waivers, run_projection
from projections.stats.accumulator import StatsAccumulator, compute_prevented
from projections.stats.report import Stats
lazy from projections.filters import Selection


class StatsState(Struct):
    totals: StatsAccumulator
    battle: Battle  # only the units' names, pools, maxima and statuses are up to date
    skills: dict[str, str]  # the last one that each unit declared


def build_stats(view: BranchView, selection: Selection | None = None) -> Stats:
    """With `selection`, only its actions are counted."""
    return run_projection(StatsProjection(view.rules, selection), view).totals.build_report(selection)


def is_charted(rules: RuleSet, side: Side, pool: str, maxima: Container[str]) -> bool:
    """HP has a curve, and so has a PC's pool with no maximum, such as hate or a chat's own counter."""
    return pool == "hp" or (
        side == "pc" and (pool in rules.unbounded_pools or not (pool in rules.pools or pool in maxima))
    )


class StatsProjection(Projection[StatsState]):
    state_type, is_state_large = StatsState, True

    def __init__(self, rules: RuleSet, selection: Selection | None = None) -> None:
        self.rules, self.name = rules, "stats" if selection is None else ""
        self._selection = selection

    def create_state(self) -> StatsState:
        return StatsState(StatsAccumulator(), Battle(), {})

    def copy_state(self, state: StatsState) -> StatsState:
        return StatsState(state.totals.copy(), state.battle.copy(), state.skills.copy())

    def apply_action(self, state: StatsState, action: Action, waivers: Waivers) -> None:
        state.totals.begin_action(action.number, self._selection is None or action.number in self._selection)
        for event in action.events:
            if handle := HANDLERS.get(event_type := type(event)):
                if reduce := UNIT_REDUCERS[event_type]:
                    reduce(state.battle, event)
                handle(self.rules, state, event)


def _add_unit(rules: RuleSet, state: StatsState, unit: Unit, is_idle: bool = False) -> None:
    state.totals.add_unit(unit.id, unit.name, unit.side, is_idle)
    _update_statuses(state, unit)
    for pool in unit.pools:
        _update_pool(rules, state, unit.id, pool)


def _update_statuses(state: StatsState, unit: Unit) -> None:
    state.totals.set_statuses(unit.id, [status.name for status in unit.statuses])


def _update_pool(rules: RuleSet, state: StatsState, unit_id: str, pool: str) -> None:
    unit = state.battle.units[unit_id]
    if pool in unit.pools and is_charted(rules, unit.side, pool, unit.maxima):
        state.totals.set_pool(unit_id, pool, unit.pools[pool], unit.maxima.get(pool))


def _handle_roll(rules: RuleSet, state: StatsState, event: e.Rolled) -> None:
    if event.source != "fixed":
        state.totals.add_roll(event.unit, event)


def _handle_damage(rules: RuleSet, state: StatsState, event: e.Damaged) -> None:
    label = event.terms[0].label if event.terms else "damage"
    cause = state.skills.get(event.source, "") if label == "damage" else label
    prevented = compute_prevented(event.terms, event.amount)
    state.totals.add_damage(event.source, event.unit, event.before - event.after, prevented, cause)
    _update_pool(rules, state, event.unit, "hp")


def _handle_healing(rules: RuleSet, state: StatsState, event: e.Healed) -> None:
    state.totals.add_hp_change(event.source, event.unit, event.after - event.before)
    _update_pool(rules, state, event.unit, "hp")


def _handle_pool_change(rules: RuleSet, state: StatsState, event: e.PoolChanged) -> None:
    # A chat's first value, or an edit that it did not post, is neither damage nor healing.
    if event.pool == "hp" and event.imported in (None, "change"):
        state.totals.add_hp_change("", event.unit, event.after - event.before)
    _update_pool(rules, state, event.unit, event.pool)


def _handle_condition_change(rules: RuleSet, state: StatsState, event: e.ConditionChanged) -> None:
    if event.before == "able":
        state.totals.add_fall(event.unit)


def _handle_battle_opening(rules: RuleSet, state: StatsState, event: e.BattleOpened) -> None:
    state.totals.open_battle(event.number)
    for unit in state.battle.units.values():
        _add_unit(rules, state, unit, is_idle=unit.side == "foe")


# Each handler is called after its event has been applied to `state.battle`.
HANDLERS: dict[type, Callable[[RuleSet, StatsState, Any], None]] = {
    e.Rolled: _handle_roll,
    e.Damaged: _handle_damage,
    e.Healed: _handle_healing,
    e.PoolChanged: _handle_pool_change,
    e.ConditionChanged: _handle_condition_change,
    e.BattleOpened: _handle_battle_opening,
    e.Declared: lambda _, state, event: state.skills.update({event.unit: event.skill}),
    e.Contested: lambda _, state, event: state.totals.add_contest(event.source, event.target, event.hit),
    e.MaximumChanged: lambda rules, state, event: _update_pool(rules, state, event.unit, event.pool),
    e.StatusChanged: lambda _, state, event: _update_statuses(state, state.battle.units[event.unit]),
    e.PhaseEntered: lambda _, state, event: state.totals.begin_round(event.round),
    e.Joined: lambda rules, state, event: _add_unit(rules, state, event.joiner),
    e.Left: lambda _, state, event: state.totals.remove_unit(event.unit),
    e.Benched: lambda _, state, event: state.totals.remove_unit(event.unit),
    e.Unbenched: lambda rules, state, event: _add_unit(rules, state, state.battle.units[event.unit]),
    e.UnitUpdated: lambda rules, state, event: _update_pool(rules, state, event.unit, "hp"),
    e.SessionOpened: lambda _, state, event: state.totals.open_session(event.title),
    e.BattleTitled: lambda _, state, event: state.totals.set_title(event.title),
    e.Renamed: lambda _, state, event: state.totals.rename_unit(event.unit, event.after),
}
UNIT_REDUCERS = REDUCERS | dict.fromkeys((e.Rolled, e.Declared, e.PhaseEntered))  # these three change no unit
