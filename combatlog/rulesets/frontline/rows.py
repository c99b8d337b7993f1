"""The rows, and the conditions of the field that move units between them."""

from collections.abc import Container
from operator import attrgetter

from combatlog.engine.draft import Draft
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model.events import FieldChanged
from combatlog.model.sheets import SIDES, Side, get_opposing_side
from combatlog.model.state import Battle, Unit
from combatlog.rulesets.frontline import rules

FORCED_FORWARD = {"ambushed": rules.AMBUSH, "encircled": rules.ENCIRCLED}
_get_position = attrgetter("position")


def get_row(battle: Battle, side: Side, position: str) -> list[Unit]:
    return [unit for unit in battle.units.values() if unit.side == side and unit.position == position]


def count_able_in_front(battle: Battle, side: Side) -> int:
    return sum([unit.able for unit in get_row(battle, side, "front")])


def count_fighters(battle: Battle, side: Side) -> int:
    return sum([unit.able and unit.position != "safe" for unit in battle.get_team(side)])


def get_front_limit(battle: Battle) -> int | None:
    return int(battle.field["narrow"]) if "narrow" in battle.field else None


def validate_field(battle: Battle) -> None:
    if "distant" in battle.field and any(name in battle.field for name in FORCED_FORWARD):
        raise Refused(tr("A distant fight has no front row, so nobody in it can be ambushed or encircled."))


def apply_forced_positions(draft: Draft, conditions: Container[str]) -> None:
    """Move units to the rows that the field conditions named in `conditions` require."""
    field = draft.battle.field
    for unit in list(draft.units.values()):
        if "distant" in conditions and "distant" in field and unit.position == "front":
            draft.move_unit(unit.id, "back", rules.DISTANT)
        for name, rule in FORCED_FORWARD.items():
            if name in conditions and field.get(name) == unit.side:
                draft.move_unit(unit.id, "front", rule)


def collapse_front_rows(draft: Draft) -> None:
    battle = draft.battle
    if "back" not in map(_get_position, battle.units.values()) or not battle.round or "distant" in battle.field:
        return
    for side in SIDES:
        if not count_able_in_front(battle, side):
            back = get_row(battle, side, "back")
            if cap := get_front_limit(battle):
                back = [unit for unit in back if unit.able][:cap]
            for unit in back:
                draft.move_unit(unit.id, "front", rules.FRONT_COLLAPSE)


def is_outnumbered(battle: Battle, side: Side) -> bool:
    return count_fighters(battle, get_opposing_side(side)) > count_fighters(battle, side)


def break_encirclement(draft: Draft) -> None:
    for side in SIDES if draft.is_rule_enabled(rules.ENCIRCLED) else ():
        if draft.battle.field.get("encircled") == side and not is_outnumbered(draft.battle, side):
            draft.emit(FieldChanged("encircled", None, rules.ENCIRCLED))
