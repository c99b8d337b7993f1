"""Compares two states, or the battles of two lines of play, field by field."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from combatlog.history.action_tree import ActionTree
from combatlog.history.steps import Ref
from combatlog.model.actions import Action
from combatlog.model.events import BattleOpened
from combatlog.model.reducer import REDUCERS
from combatlog.model.sheets import Status
from combatlog.model.state import Battle, Unit

FieldValue = int | str | bool | tuple[Status, ...] | None


class Change(Struct, frozen=True, omit_defaults=True):
    unit: str  # a name; empty for the battle itself
    what: str  # a pool, a sheet value, a condition of the field, or a field of the unit or battle
    before: FieldValue
    after: FieldValue
    battle: int = 0  # the number of an earlier battle whose final state differs; 0 for the current state


class BattleFold:
    """Applies actions to a copy of `start`, and keeps the final state of each battle that they close."""

    def __init__(self, start: Battle) -> None:
        self.battle = start.copy()
        self.final_states: dict[int, Battle] = {}

    def apply_actions(self, actions: Iterable[Action]) -> BattleFold:
        battle = self.battle
        for action in actions:
            for event in action.events:
                if apply := REDUCERS[type(event)]:
                    if type(event) is BattleOpened and battle.number:
                        self.final_states[battle.number] = battle.copy()
                    apply(battle, event)
        return self


def diff_lines(tree: ActionTree, one: Ref | None, other: Ref | None) -> list[Change]:
    """Return the changes from the head `one` to the head `other`, in every battle that differs."""
    fork = tree.find_common_ancestor(one, other)
    old, new = (BattleFold(tree.get_state(fork)).apply_actions(tree.get_actions(head, fork)) for head in (one, other))
    return diff_battles(old.final_states, new.final_states, diff_states(old.battle, new.battle))


def diff_battles(old: Mapping[int, Battle], new: Mapping[int, Battle], current: list[Change]) -> list[Change]:
    """Return `current`, then the changes to the final states of earlier battles, by battle number.

    A change that lasts through several battles is listed only for the last of them.
    """
    earlier: list[Change] = []
    following = set(current)
    for number in sorted(old.keys() & new.keys(), reverse=True):
        changes = diff_states(old[number], new[number])
        earlier[:0] = [replace(change, battle=number) for change in changes if change not in following]
        following = set(changes)
    return current + earlier


def diff_states(before: Battle, after: Battle) -> list[Change]:
    changes = list(_diff_fields("", _get_battle_fields(before), _get_battle_fields(after)))
    for unit_id in after.units | before.units:
        old, new = before.units.get(unit_id), after.units.get(unit_id)
        if old and new:
            changes += _diff_fields(new.name, _get_unit_fields(old), _get_unit_fields(new)) if old != new else ()
        elif unit := old or new:
            changes.append(Change(unit.name, "present", bool(old), bool(new)))
    return changes


def _get_battle_fields(battle: Battle) -> dict[str, FieldValue]:
    flow: dict[str, FieldValue] = {
        "battle": battle.number,
        "round": battle.round,
        "phase": battle.phase,
        "side": battle.side,
        "title": battle.title,
        "session": battle.session_title,
    }
    return {**flow, **battle.field, **battle.options}


def _get_unit_fields(unit: Unit) -> dict[str, FieldValue]:
    return {
        "name": unit.name,
        **unit.pools,
        **{f"max-{pool}": value for pool, value in unit.maxima.items()},
        **unit.sheet,
        "condition": unit.condition,
        "position": unit.position,
        "statuses": unit.statuses,
        "effects": unit.active_effects,
        "acted": unit.acted,
        "waiting": unit.waiting,
        "secret": unit.secret,
    }


def _diff_fields(unit: str, old: Mapping[str, FieldValue], new: Mapping[str, FieldValue]) -> Iterator[Change]:
    return (Change(unit, key, old.get(key), new.get(key)) for key in {**new, **old} if old.get(key) != new.get(key))
