"""A unit's sheet numbers and modifiers as they stand outside any action, for rules and for display."""

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.action_facts import AbilityOrigin
from combatlog.engine.draft import GameRules
from combatlog.engine.effects.abilities import has_abilities, iter_held_abilities
from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import build_modifier_terms, compute_value, find_modifiers, resolve_amount
from combatlog.engine.passives import get_passive_index
from combatlog.model.events import Term
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Status
from combatlog.model.state import Battle, Unit


class HeldModifier(Struct, frozen=True):
    label: str  # the name of its skill, status or active effect
    rule: str
    modifier: Modifier  # its amount includes the value of the status
    holder: Status | None  # None for a passive skill


def get_value(rules: GameRules, battle: Battle, unit: Unit, key: str) -> int:
    return compute_value(Context(rules, battle, unit.id), unit, key) if has_abilities(unit) else unit.get_stat(key)


def get_value_terms(rules: GameRules, battle: Battle, unit: Unit, key: str) -> list[Term]:
    """Return the terms of `get_value`: the sheet's number, and then each modifier."""
    context, base = Context(rules, battle, unit.id), unit.get_stat(key)
    return [Term(key, base), *build_modifier_terms(context, base, find_modifiers(context, unit, key))]


def get_values(rules: GameRules, battle: Battle, unit: Unit) -> dict[str, int]:
    """Return each number that the sheet of `unit` has, or that a modifier gives it."""
    values = {key: value for key, value in unit.sheet.items() if isinstance(value, int)}
    if has_abilities(unit):
        for key in dict.fromkeys((*values, *rules.numbers)):
            if (value := get_value(rules, battle, unit, key)) or key in values:
                values[key] = value
    return values


def list_modifiers(rules: GameRules, battle: Battle, unit: Unit) -> list[HeldModifier]:
    """Return the modifiers that `unit` bears, whether or not their conditions hold now."""
    if not has_abilities(unit):
        return []
    held = [
        HeldModifier(origin.label, origin.rule, modifier, None)
        for entries in get_passive_index(unit.skills).modifiers.values()
        for modifier, origin in entries
    ]
    for ability, holder, rule in iter_held_abilities(rules, battle, unit):
        context = Context(rules, battle, unit.id, origin=AbilityOrigin(holder.name, rule, holder))
        for modifier in ability.modifiers:
            amount = modifier.amount.replace("{value}", resolve_amount(context, "{value}"))
            is_per_point = type(holder) is Status and modifier.operation == "add" and amount == modifier.amount
            if amount and is_per_point and holder.value not in (None, 1):
                is_number = amount.lstrip("+-").isdigit()
                amount = str(int(amount) * (holder.value or 0)) if is_number else f"({amount})*{holder.value}"
            held.append(HeldModifier(holder.name, rule, replace(modifier, amount=amount), holder))
    return held
