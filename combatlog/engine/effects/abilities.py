"""Finds the abilities that a unit has: from passive skills, statuses and active effects."""

from collections.abc import Iterator

from combatlog.engine.action_facts import AbilityOrigin
from combatlog.engine.passives import MAX_CACHED_INDEXES, get_passive_index
from combatlog.engine.rules import HOME_MADE, MODIFIERS, is_rule_disabled
from combatlog.engine.schema import Schema
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Ability, ActiveEffect, Status, Trigger
from combatlog.model.state import Battle, StatusEffect, Unit


class AbilityIndex:
    """A unit's modifiers by selector, and its triggers by event, each in the order in which they apply."""

    def __init__(self, rules: Schema, battle: Battle, unit: Unit) -> None:
        self._sources = unit, battle.effects, battle.options  # keeps the ids in the cache key from being reused
        passives = get_passive_index(unit.skills)
        self.modifiers: dict[str, tuple[tuple[Modifier, AbilityOrigin], ...]] = passives.modifiers.copy()
        self.triggers: dict[str, tuple[tuple[Trigger, AbilityOrigin], ...]] = passives.triggers.copy()
        self.watches_others = passives.watches_others
        held = [
            (ability, AbilityOrigin(holder.name, rule, holder, None, _get_options(holder)))
            for ability, holder, rule in iter_held_abilities(rules, battle, unit)
        ]
        for ability, origin in held:
            for modifier in ability.modifiers:
                self.modifiers[modifier.selector] = (*self.modifiers.get(modifier.selector, ()), (modifier, origin))
        held = [each for each in held if each[0].triggers]
        if len(held) > 1:  # built-in statuses fire first, in the order in which the game lists them
            order = list(rules.status_abilities)
            held.sort(key=lambda each: order.index(each[1].label) if each[1].label in order else len(order))
        for ability, origin in held:
            for trigger in ability.triggers:
                self.triggers[trigger.event] = (*self.triggers.get(trigger.event, ()), (trigger, origin))
                self.watches_others |= trigger.watches == "any"


def _get_options(holder: Status) -> tuple[str, ...]:
    return holder.options if isinstance(holder, ActiveEffect) else ()


_indexes: dict[tuple[int, ...], AbilityIndex] = {}


def get_ability_index(rules: Schema, battle: Battle, unit: Unit) -> AbilityIndex:
    """Return the index of `unit`. It is cached by the identity of its sources, none of which is changed in place."""
    key = id(unit.skills), id(unit.statuses), id(unit.active_effects), id(battle.effects), id(battle.options)
    if index := _indexes.get(key):
        return index
    if len(_indexes) >= MAX_CACHED_INDEXES:
        _indexes.clear()
    index = _indexes[key] = AbilityIndex(rules, battle, unit)
    return index


def has_abilities(unit: Unit) -> bool:
    return bool(unit.statuses or unit.active_effects or (unit.skills and get_passive_index(unit.skills).has_passives))


def iter_held_abilities(
    rules: Schema, battle: Battle, unit: Unit
) -> Iterator[tuple[Ability | StatusEffect, Status, str]]:
    """Yield the ability of each status and active effect of `unit`, with its holder and the rule to cite."""
    for status in unit.statuses:
        built_in = rules.status_abilities.get(status.name)
        if built_in and not (is_rule_disabled(battle, built_in.rule) and rules.book[built_in.rule].automatic):
            yield built_in.ability, status, built_in.rule
        if home_made := battle.effects.get(status.name):
            yield home_made, status, HOME_MADE
    for effect in unit.active_effects:
        if not effect.ability.aura:
            yield effect.ability, effect, MODIFIERS
