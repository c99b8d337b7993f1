"""The operations of a reaction, from its line and from its skill."""

from msgspec.structs import replace

from combatlog.engine.attack_plan import depends_on_target
from combatlog.engine.attack_rules import AMOUNT_PURPOSES
from combatlog.engine.draft import Draft
from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import find_modifiers
from combatlog.engine.effects.operations import compute_amount, run_operations
from combatlog.engine.effects.skills import REACTION_OPERATIONS, is_operation_due
from combatlog.engine.effects.typed_arguments import merge_typed_effects
from combatlog.engine.reactions import (
    create_reaction_context,
    get_reaction_skill,
    get_reaction_timing,
    get_window,
    list_reaction_targets,
    record_roll,
)
from combatlog.engine.rolls import build_amount_basis, missing_roll_error
from combatlog.errors import Refused
from combatlog.model.commands import React, Roll
from combatlog.model.events import Term
from combatlog.model.sheets import Effect


def roll_reduction(draft: Draft, reaction: React) -> Term | None:
    """Return what `reaction` takes off the damage, or None if it has no reduction."""
    skill = get_reaction_skill(draft, reaction)
    effects = [effect for effect in skill.effects if effect.does == "reduce"]
    if not effects and not reaction.reduce:
        return None
    context = create_reaction_context(draft, reaction)
    effects = [effect for effect in effects if is_operation_due(context, effect)]
    if reaction.reduce:
        total = _roll_amount(context, effects[0] if effects else Effect("reduce"), reaction.reduce)
    else:
        total = sum([_roll_amount(context, effect, None) for effect in effects])
    return Term(skill.name or reaction.verb, -total)


def apply_reaction_effects(draft: Draft, *, late: bool) -> None:
    """Run the operations of the reactions of the After Damage window if `late`, and otherwise of all the others."""
    for number, reaction in draft.reactions.items():
        window = get_window(get_reaction_skill(draft, reaction), get_reaction_timing(draft, reaction))
        if reaction.verb != "reroll" and reaction.unit and late == (window == "after-damage"):
            _run_reaction(draft, number, reaction)


def _run_reaction(draft: Draft, number: int, reaction: React) -> None:
    # A typed amount that replaced none of the action's rolls is the reaction's own.
    typed = {c.purpose: c.roll for c in reaction.changes if c.roll and (number, c.purpose) not in draft.changed_rolls}
    draft.changed_rolls.update((number, purpose) for purpose in typed)
    context = replace(create_reaction_context(draft, reaction), battle=draft.battle.copy())
    effects = merge_typed_effects(context, get_reaction_skill(draft, reaction), reaction, typed)
    amounts: dict[int, int | None] = {}

    def get_amount(inner: Context, effect: Effect) -> int | None:
        if id(effect) not in amounts or depends_on_target(effect):
            is_rolled = effect.does in AMOUNT_PURPOSES
            roll = typed.pop(effect.does, None)
            amounts[id(effect)] = _roll_amount(inner, effect, roll) if is_rolled else compute_amount(inner, effect)
        return amounts[id(effect)]

    answered, draft.action = draft.action, context.action
    targets = list_reaction_targets(draft, reaction) or [reaction.unit]
    for effect in effects:
        if effect.does not in REACTION_OPERATIONS and _is_due_on_result(context, effect):
            for target in _list_effect_targets(context, effect, targets):
                run_operations(replace(context, target=target), (effect,), get_amount)
    draft.action = answered


def _is_due_on_result(context: Context, effect: Effect) -> bool:
    """An operation that is `on="miss"` needs the answered attack to have missed the reaction's target."""
    outcomes = context.action.outcomes if context.action else ()
    own = [outcome for outcome in outcomes if context.target == outcome.target] or outcomes
    return effect.on != "miss" or not all(outcome.hit for outcome in own)


def _list_effect_targets(context: Context, effect: Effect, targets: list[str]) -> list[str]:
    if effect.to != "target":
        return targets[:1]
    if effect.does not in ("damage", "lose"):
        return targets
    # A reaction may be typed for the unit that it protects, and its damage then goes to the attacker.
    units, side = context.battle.units, context.battle.units[context.unit].side
    opponents = [unit for unit in targets if units[unit].side != side]
    return opponents or [unit for unit in (context.attacker,) if unit in units and units[unit].side != side]


def _roll_amount(context: Context, effect: Effect, typed: Roll | None) -> int:
    draft, unit = context.get_draft(), context.battle.units[context.unit]
    matches = find_modifiers(context, unit, effect.does) if effect.does != "reduce" else []
    if rolled := record_roll(draft, unit.id, effect.does, typed, build_amount_basis(unit, effect), context, matches):
        return rolled.total
    # Not a MissingRoll: the answer to one of those goes to the attack's line, and not to the reaction's.
    error = missing_roll_error(draft, unit.id, effect.does)
    raise Refused(error.message, hint=error.hint)
