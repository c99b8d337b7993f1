"""How Log Horizon's statuses come, stack and go."""

from collections.abc import Collection, Container, Sequence

from msgspec.structs import replace

from combatlog.engine import statuses
from combatlog.engine.draft import Draft
from combatlog.engine.gm_commands import clamp_pool
from combatlog.engine.rules import DURATIONS, is_rule_disabled
from combatlog.model.events import MaximumChanged
from combatlog.model.sheets import Status
from combatlog.model.state import Battle, Condition, Stacking, Unit
from combatlog.rulesets.loghorizon import rules
from combatlog.rulesets.loghorizon.status_abilities import BAD_STATUSES, COMBAT_STATUSES

END_WITH_SCENE = (*BAD_STATUSES, *COMBAT_STATUSES)
AUTO_CLEARED = ("staggered", "dazed")
KEPT_BY_AFFLICTION = ("staggered", "dazed", "confused", "decay", "overconfident")
CLEARED_BY = {"minor": ("rigor", "afflicted"), "major": ("rigor", "afflicted", "decay", "confused")}
CONDITIONS: dict[str, Condition] = {"incapacitated": "down", "dead": "out"}
STACKING: dict[str, Stacking] = {
    **dict.fromkeys(rules.STATUSES, "same"),
    **dict.fromkeys(("decay", "regen", "barrier"), "highest"),
    **dict.fromkeys(("pursuit", "cancel", "weakness"), "apart"),
    "fatigue": "add",
}


def filter_enabled_statuses(battle: Battle, unit: Unit) -> Unit:
    """The unit without the statuses whose rules the table has turned off. It keeps them, but they do nothing."""
    if not battle.options or not unit.statuses:
        return unit
    live = [status for status in unit.statuses if not is_rule_disabled(battle, rules.STATUSES.get(status.name, ""))]
    return replace(unit, statuses=tuple(live))


def find_highest(unit: Unit, name: str, tags: Container[str] | None = None) -> Status | None:
    """The highest of a status. With `tags`, only one whose condition is among them, or that has none."""
    found = None
    for status in unit.statuses:
        matches = status.name == name and (
            tags is None or not status.condition or any(part in tags for part in status.condition.split(","))
        )
        if matches and (not found or (status.value or 0) > (found.value or 0)):
            found = status
    return found


def get_highest_value(unit: Unit, name: str, tags: Container[str] | None = None) -> int:
    status = find_highest(unit, name, tags)
    return (status.value or 0) if status else 0


def incapacitate_unit(draft: Draft, unit: str, condition: Condition = "down") -> None:
    draft.set_condition(unit, condition, rules.INCAPACITATED)
    draft.set_acted([draft.units[unit]], True, rules.INCAPACITATED)


def cure_statuses(draft: Draft, unit: str, cures: Sequence[Status]) -> None:
    if any(CONDITIONS.get(cure.name) == draft.units[unit].condition for cure in cures):
        draft.set_condition(unit, "down", rules.INCAPACITATED)
        draft.pending_units.add(unit)
    statuses.cure_statuses(draft, unit, cures)


def revive_pending_units(draft: Draft) -> None:
    """`-incapacitated` takes hold once its line has left HP above 0."""
    for unit in sorted(draft.pending_units):
        if unit in draft.units and draft.units[unit].hp > 0:
            draft.pending_units.remove(unit)
            draft.set_condition(unit, "able", rules.INCAPACITATED)


def end_named_statuses(draft: Draft, unit: str, names: Container[str], rule: str) -> None:
    if ending := [status for status in draft.units[unit].statuses if status.name in names]:
        end_statuses(draft, unit, ending, rule)


def end_statuses(draft: Draft, unit: str, ending: Collection[Status], rule: str) -> None:
    if not draft.is_rule_enabled(rule):
        return
    if rule in (rules.SCENE_END, rules.AUTO_CLEAR):
        ending = [status for status in ending if not status.locked or (status.rounds and rule == rules.SCENE_END)]
    for status in ending:
        draft.swap_status(unit, status, None, rule)
    if draft.units[unit].status("afflicted"):
        for status in ending:
            if status.name in KEPT_BY_AFFLICTION:
                has_expired = rule in (rules.CLEANUP_ORDER, DURATIONS)
                back = Status(status.name, status.value, status.condition) if has_expired else status
                draft.swap_status(unit, None, back, rules.STATUSES["afflicted"])


def update_maximum_for_fatigue(draft: Draft, unit: str, before: Status | None, after: Status | None) -> None:
    old, new = ((status.value or 0) if status and status.name == "fatigue" else 0 for status in (before, after))
    if old != new and (maximum := draft.units[unit].maxima.get("hp")) is not None:
        draft.emit(MaximumChanged(unit, "hp", maximum, maximum + old - new, rules.STATUSES["fatigue"]))
        clamp_pool(draft, unit, "hp", rules.STATUSES["fatigue"])
