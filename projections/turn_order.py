"""The turn order, with the reason for each unit's index."""

from msgspec import Struct

from combatlog.engine.ruleset import RuleSet
from combatlog.model.state import Battle


class OrderEntry(Struct):
    name: str
    number: int
    reason: str
    rule: str


class TurnOrder(Struct):
    order: list[str]
    places: list[OrderEntry]


def build_turn_order(rules: RuleSet, battle: Battle) -> TurnOrder:
    entries = [OrderEntry(unit.name, unit.number, *rules.order_reason(battle, unit)) for unit in rules.order(battle)]
    return TurnOrder([entry.name for entry in entries], entries)
