"""The order in which a skill's operations apply. It depends only on the operations, so it is computed once."""

from functools import lru_cache

from msgspec import Struct

from combatlog.engine.attack_rules import AMOUNT_PURPOSES
from combatlog.model.sheets import Effect

# The steps in which a target's operations apply. `extra-turn` is last, since it may end the open turn.
DAMAGE_STEP, HEALING_STEP, CURE_STEP, RIDER_STEP, LAST_STEP = range(5)
STEPS = {
    "damage": DAMAGE_STEP,
    "lose": DAMAGE_STEP,
    "heal": HEALING_STEP,
    "revive": HEALING_STEP,
    "cure": CURE_STEP,
    "extra-turn": LAST_STEP,
}


class AttackPlan(Struct, frozen=True):
    is_damaging: bool  # it has a `damage` operation
    early: list[Effect] = []  # applied before the check
    damage: list[Effect] = []  # to each target
    riders: list[Effect] = []  # the other operations on each target
    others: list[Effect] = []  # on other roles
    shared_rolls: list[Effect] = []  # the amounts that need no condition and no target, in the skill's order


@lru_cache(maxsize=1024)
def get_attack_plan(effects: tuple[Effect, ...]) -> AttackPlan:
    plan = AttackPlan(any(effect.does == "damage" for effect in effects))
    for effect in sorted(effects, key=lambda effect: STEPS.get(effect.does, RIDER_STEP)):
        if effect.early:
            plan.early.append(effect)
        elif effect.to != "target" or effect.does == "extra-turn":
            plan.others.append(effect)
        else:
            (plan.damage if effect.does in ("damage", "lose") else plan.riders).append(effect)
    plan.shared_rolls.extend(filter(_is_rolled_first, effects))
    return plan


def depends_on_target(effect: Effect) -> bool:
    return "{target" in effect.amount or "{lost" in effect.amount


def _is_rolled_first(effect: Effect) -> bool:
    if effect.does not in AMOUNT_PURPOSES or effect.when or effect.optional or effect.early or effect.selection:
        return False
    return not (depends_on_target(effect) if effect.to == "target" else "{lost" in effect.amount)
