"""The ways in which statuses stack, end and run. A rule set picks among them."""

from collections.abc import Iterable

from msgspec.structs import replace

from combatlog.engine.attack_rules import DIRECT, PendingDamage
from combatlog.engine.draft import Draft
from combatlog.model.sheets import Status
from combatlog.model.state import Stacking, Unit
from combatlog.words import normalize_name


def stack_status(draft: Draft, unit: str, status: Status, stacking: Stacking, rule: str) -> None:
    """Give a status. `rule` is cited when the unit had it already."""
    held = next((each for each in draft.units[unit].statuses if is_stackable(each, status, stacking)), None)
    if held is None or stacking == "apart":
        draft.swap_status(unit, None, status)
        return
    old, new = held.value or 0, status.value or 0
    if stacking == "add":
        value = None if held.value is None and status.value is None else old + new
        status = _merge_durations(replace(status, value=value), held)
    elif stacking == "same" or (stacking == "highest" and new == old):
        status = _merge_durations(held, status)
    elif stacking == "highest" and new < old:
        return
    draft.swap_status(unit, held, status, rule if draft.is_rule_enabled(rule) else "")


def is_stackable(held: Status, gained: Status, stacking: Stacking) -> bool:
    """Return whether `gained` merges with `held`. Values that end at different turns or uses are kept apart."""
    if (held.name, held.condition) != (gained.name, gained.condition):
        return False
    return stacking != "add" or (held.until, held.anchor, held.holds) == (gained.until, gained.anchor, gained.holds)


def _merge_durations(status: Status, other: Status) -> Status:
    """Return `status` with the longer duration of the two, or with that of `other` if they cannot be compared."""
    rounds = max(status.rounds, other.rounds) if status.rounds and other.rounds else None
    if not (status.until or status.holds):
        return replace(status, rounds=rounds or (status.rounds if other.until or other.holds else None))
    return replace(other, value=status.value, rounds=rounds or other.rounds)


def cure_statuses(draft: Draft, unit: str, cures: Iterable[Status]) -> None:
    """Take statuses off. With a value, take off the one that has it, or else that much."""
    ending: list[Status] = []
    for requested in cures:
        held = [
            s
            for s in (*draft.units[unit].statuses, *draft.units[unit].active_effects)
            if normalize_name(s.name) == normalize_name(requested.name) and requested.condition in ("", s.condition)
        ]
        if requested.value is None or not held:
            ending += [status for status in held if status not in ending]
            continue
        status = max(held, key=lambda s: (s.value == requested.value, s.value or 0))
        if (status.value or 0) > requested.value:
            draft.swap_status(unit, status, replace(status, value=(status.value or 0) - requested.value))
        else:
            ending.append(status)
    draft.rules.end_statuses(draft, unit, ending, "")


def run_periodic_effects(draft: Draft, bearers: Iterable[Unit], at: str, rule: str) -> None:
    """Apply the damage or healing of each home-made status whose timing is `at`."""
    if not draft.battle.effects or not draft.is_rule_enabled(rule):
        return
    for bearer in list(bearers):
        for status in bearer.statuses:
            effect = draft.battle.effects.get(status.name)
            if not effect or effect.at != at or not status.value or draft.units[bearer.id].condition == "out":
                continue
            if effect.does == "heal":
                draft.rules.heal_unit(draft, bearer.id, status.value, "", rule)
            else:
                kind = DIRECT if effect.does == "lose" else draft.rules.kinds[0]
                draft.rules.harm(draft, bearer.id, PendingDamage(status.value, kind, label=status.name, rule=rule))


def count_down_statuses(draft: Draft, rule: str) -> None:
    """Decrement `rounds` of each timed status, and remove those that reach 0."""
    for unit in list(draft.units.values()) if draft.has_abilities else ():
        if timed := [status for status in (*unit.statuses, *unit.active_effects) if status.rounds]:
            ending = [status for status in timed if status.rounds == 1]
            draft.rules.end_statuses(draft, unit.id, ending, rule)
            for status in timed:
                if status.rounds and status.rounds > 1:
                    draft.swap_status(unit.id, status, replace(status, rounds=status.rounds - 1), rule)
