"""The turn order, and the groups of copies that share a turn. Both are computed from the state on each call."""

from string import digits

from combatlog.engine.draft import GameRules
from combatlog.model.state import ENDED, Battle, Unit


def has_turn_left(battle: Battle, unit: Unit) -> bool:
    if unit.acted:
        return False
    return unit.able or (unit.side == "pc" and unit.condition == "down" and battle.options.get("downed-turns") == "on")


def get_turn_order(rules: GameRules, battle: Battle) -> list[Unit]:
    if battle.phase == ENDED:
        return []
    active = {unit.id for unit in get_active_group(battle)}
    units = [unit for unit in battle.units.values() if has_turn_left(battle, unit)]
    return sorted(
        units, key=lambda unit: (unit.id not in active, unit.waiting, -rules.get_value(battle, unit, "initiative"))
    )


def get_active_group(battle: Battle) -> list[Unit]:
    return get_turn_group(battle, battle.units[battle.turn]) if battle.turn else []


def get_copy_key(battle: Battle, unit: Unit) -> str:
    """Return a key that is equal for the copies of one foe under `option shared-turns=on`, and otherwise unique."""
    if unit.side == "foe" and unit.name[-1] in digits and battle.options.get("shared-turns") == "on":
        return unit.name.rstrip(digits) + "*"
    return unit.id


def get_turn_group(battle: Battle, unit: Unit) -> list[Unit]:
    """Return `unit` and the copies that have its initiative. A copy that waits leaves the group for the round."""
    if (key := get_copy_key(battle, unit)) == unit.id:
        return [unit]
    rank = unit.sheet.get("initiative"), unit.waiting
    return [
        other
        for other in battle.units.values()
        if (other.sheet.get("initiative"), other.waiting) == rank and get_copy_key(battle, other) == key
    ]
