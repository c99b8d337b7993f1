"""The turn order, computed from the state on each call."""

from functools import partial

from combatlog.engine.registry import load_ruleset
from combatlog.i18n import tr
from combatlog.model.state import ENDED, Battle, Unit
from combatlog.rulesets.loghorizon import rules


def get_initiative(battle: Battle, unit: Unit) -> int:
    _, key, _ = get_rank(battle, unit)
    return key if unit.waiting else -key


def get_rank(battle: Battle, unit: Unit) -> tuple[bool, int, bool]:
    """Return the sort key of `unit`. Lower goes first, and units with equal keys may go in any order."""
    if battle.get_count("round", unit.id, "extra turn"):
        initiative = 0
    elif unit.statuses or unit.active_effects or unit.skills:
        initiative = load_ruleset("loghorizon").get_value(battle, unit, "initiative")
    else:
        initiative = unit.get_stat("initiative")
    return unit.waiting, initiative if unit.waiting else -initiative, unit.side != "pc"


def get_turn_order(battle: Battle) -> list[Unit]:
    if battle.phase == ENDED:
        return []
    units = [unit for unit in battle.units.values() if not unit.acted and unit.condition == "able"]
    if len(units) > 1:
        units.sort(key=partial(get_rank, battle))
        if battle.turn:
            units.sort(key=lambda unit: unit.id != battle.turn)
    return units


def get_next_unit(battle: Battle) -> Unit | None:
    """Return the unit whose main process comes next, during the Initiative process."""
    queue = get_turn_order(battle) if battle.phase == "initiative" else None
    return queue[0] if queue else None


def get_order_reason(battle: Battle, unit: Unit) -> tuple[str, str]:
    value = get_initiative(battle, unit)
    if unit.id == battle.turn:
        return tr("its main process is open"), rules.TURN_ORDER
    if unit.waiting:
        return tr("waiting, so the lowest initiative goes first: {value}", value=value), rules.STANDBY
    if battle.get_count("round", unit.id, "extra turn"):
        return tr("an extra turn, at initiative 0"), rules.EXTRA_TURN
    if any(other.side != unit.side and get_initiative(battle, other) == value for other in get_turn_order(battle)):
        return tr("initiative {value}; PCs win the tie", value=value), rules.TURN_ORDER
    return tr("initiative {value}", value=value), rules.TURN_ORDER
