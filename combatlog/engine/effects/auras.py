"""Keeps an active effect on each unit that an aura selects."""

from msgspec.structs import replace

from combatlog.engine.action_facts import AbilityOrigin
from combatlog.engine.draft import Draft
from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import select_units
from combatlog.engine.passives import get_passive_index
from combatlog.engine.rules import DURATIONS, MODIFIERS
from combatlog.model.modifiers import Selection
from combatlog.model.sheets import ActiveEffect
from combatlog.model.state import ENDED, Unit

AURA_GROUP = "aura"


def update_auras(draft: Draft) -> None:
    """Add and remove the active effects of auras, to match the units that they now select."""
    expected: dict[str, dict[str, ActiveEffect]] = {}
    if draft.battle.phase != ENDED:
        for unit in draft.units.values():
            if unit.able and (unit.active_effects or (unit.skills and get_passive_index(unit.skills).auras)):
                _collect_effects(draft, unit, expected)
    for unit in [unit for unit in draft.units.values() if unit.active_effects or unit.id in expected]:
        due = list(expected.get(unit.id, {}).values())
        held = [effect for effect in unit.active_effects if effect.group == AURA_GROUP]
        for effect in held:
            if effect not in due:
                draft.swap_status(unit.id, effect, None, DURATIONS)
        for effect in due:
            if effect not in held:
                draft.swap_status(unit.id, None, effect)


def _collect_effects(draft: Draft, unit: Unit, expected: dict[str, dict[str, ActiveEffect]]) -> None:
    """Add the effects of the auras of `unit` to `expected`, by recipient and name. One name applies once."""
    auras = get_passive_index(unit.skills).auras + [
        (effect.ability, AbilityOrigin(effect.name, MODIFIERS, effect, options=effect.options))
        for effect in unit.active_effects
        if effect.ability.aura
    ]
    for ability, origin in auras:
        value, given = origin.holder.value if origin.holder else None, replace(ability, aura=None)
        effect = ActiveEffect(
            origin.label, value, locked=True, source=unit.id, ability=given, group=AURA_GROUP, options=origin.options
        )
        context = Context(draft.rules, draft.battle, unit.id, origin=origin)
        for recipient in select_units(context, ability.aura or Selection()):
            expected.setdefault(recipient.id, {}).setdefault(origin.label, effect)
