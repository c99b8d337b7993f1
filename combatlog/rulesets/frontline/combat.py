"""Checks, damage, falling and rescue."""

from functools import lru_cache

from combatlog.engine.actions import declare_action
from combatlog.engine.draft import Draft
from combatlog.engine.rolls import Basis, build_sheet_basis
from combatlog.model.commands import Act
from combatlog.model.formula import grade_check
from combatlog.model.sheets import Effect, Skill
from combatlog.model.state import Unit
from combatlog.rulesets.frontline import rules

ABILITIES = {
    "melee": ("strength", "agility"),
    "ranged": ("agility", "intellect"),
    "magic": ("intellect", "spirit"),
    "evade": ("agility", "intellect"),
    "first-strike": ("agility", "intellect"),
}


@lru_cache(maxsize=256)
def build_basic_attack(power: int | str) -> Skill:
    return Skill("", "main", check="sheet", effects=(Effect("damage", str(power)),))


def build_check_basis(unit: Unit, check: str) -> Basis:
    return build_sheet_basis(unit, "2d6", ABILITIES.get(check) or ABILITIES["melee"], grade_check)


def update_condition_from_hp(draft: Draft, unit_id: str) -> None:
    unit = draft.units[unit_id]
    if unit.hp > 0:
        draft.set_condition(unit_id, "able", rules.RESCUE)
    elif unit.able:
        draft.add_to_pool(unit_id, "lp", -1, rules.DOWN)
        update_condition_from_life_points(draft, unit_id)


def update_condition_from_life_points(draft: Draft, unit_id: str) -> None:
    unit = draft.units[unit_id]
    if not unit.pools["lp"]:
        draft.set_condition(unit_id, "out", rules.OUT_OF_ACTION)
    else:
        draft.set_condition(unit_id, "able" if unit.hp > 0 else "down", rules.DOWN)


def rescue_targets(draft: Draft, act: Act) -> None:
    declare_action(draft, act, Skill("", act.timing))
    for target in act.targets:
        if not draft.units[target].able:
            draft.rules.heal_unit(
                draft, target, int(draft.rules.get_option(draft.battle, "rescue-hp")), act.unit, rules.RESCUE
            )
