"""Reactions are typed after an action and take effect inside it. The action consults them at each window."""

from collections.abc import Sequence

from msgspec.structs import replace

from combatlog.engine.action_facts import AbilityOrigin, ActionFacts
from combatlog.engine.costs import pay_for_skill
from combatlog.engine.draft import Draft, GameRules
from combatlog.engine.effects.context import Context, create_context
from combatlog.engine.effects.evaluation import Match, end_single_uses, resolve_amount
from combatlog.engine.effects.modified_rolls import build_modified_roll
from combatlog.engine.effects.skills import WINDOWS as WINDOWS
from combatlog.engine.effects.skills import build_skill_use, create_skill_context, is_operation_due
from combatlog.engine.effects.typed_arguments import resolve_options
from combatlog.engine.rolls import Basis, build_roll, missing_roll_error, shift_roll
from combatlog.model.commands import React, Roll, RollChange
from combatlog.model.events import Reacted, Rolled, Term
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle, Unit

# Selectors that always concern the reaction itself, and never the answered action.
OWN_SELECTORS = ("cost", "reach", "area", "timing", "move", "status-given", "heal", "lose")
WINDOW_BY_PURPOSE = {"damage": "damage-roll", "lose": "damage-roll", "heal": "after-damage"}


def get_reaction_skill(draft: Draft, reaction: React) -> Skill:
    known = draft.rules.find_skill(draft.units[reaction.unit], reaction.skill) if reaction.skill else None
    return known or Skill(reaction.skill)


def get_reaction_timing(draft: Draft, reaction: React) -> str:
    if timing := reaction.timing or get_reaction_skill(draft, reaction).timing:
        return timing
    if reaction.boost:
        return "before-check"
    if reaction.changes and not reaction.reduce:
        purpose = reaction.changes[0].purpose
        return WINDOW_BY_PURPOSE.get(purpose, "damage-roll" if purpose == "roll" else "after-check")
    return "before-damage"


def get_window(skill: Skill, timing: str) -> str:
    """Return the window in which a reaction of `timing` is declared."""
    if timing in WINDOWS:
        return timing
    is_late = skill.while_down or any(effect.does == "revive" for effect in skill.effects)
    return "after-damage" if is_late else "before-damage"


def build_reaction_context(
    rules: GameRules,
    battle: Battle,
    answered: ActionFacts | None,
    unit: Unit,
    skill: Skill,
    options: tuple[str, ...],
    target: str,
) -> Context:
    """Return the context of a reaction of `unit` with `skill`, inside the action `answered`."""
    context = create_skill_context(rules, battle, unit, skill, options, (target,) if target else ())
    if answered and (action := context.action):
        action.answered, action.outcomes, action.check = answered, answered.outcomes, answered.check
    return replace(context, attacker=answered.user if answered else "")


def create_reaction_context(draft: Draft, reaction: React) -> Context:
    skill, answered = get_reaction_skill(draft, reaction), draft.action
    options = resolve_options(draft.rules, skill, reaction.options, reaction.fate)
    unit = draft.units[reaction.unit]
    context = build_reaction_context(draft.rules, draft.battle, answered, unit, skill, options, reaction.target)
    if context.action:
        context.action.command = reaction
    return replace(context, draft=draft)


def list_reaction_targets(draft: Draft, reaction: React) -> list[str]:
    return [unit for unit in (reaction.target, *reaction.more_targets) if unit in draft.units]


def prepare_reactions(draft: Draft, action: ActionFacts) -> None:
    """Add to each reaction, and to `action`, what the reaction's skill does to `action`."""
    for number, reaction in draft.reactions.items():
        if not reaction.skill:
            continue
        context = create_reaction_context(draft, reaction)
        skill = get_reaction_skill(draft, reaction)
        operations = {effect.does for effect in skill.effects if is_operation_due(context, effect)}
        if "redirect" in operations and not reaction.taker:
            reaction = replace(reaction, taker=reaction.unit)
        if "negate" in operations:
            reaction = replace(reaction, cancels=True)
        purpose = "hit" if reaction.target == action.user else "evade"
        if "reroll" in operations and not any(each.purpose == purpose and not each.shift for each in reaction.changes):
            reaction = replace(reaction, changes=(*reaction.changes, RollChange(purpose, reaction.target)))
        draft.reactions[number] = reaction
        origin = replace(context.origin, reactor=reaction.unit)
        bearers = [reaction.unit] if skill.area == "self" else list_reaction_targets(draft, reaction)
        action.reaction_modifiers += tuple(
            (bearer, modifier, origin) for modifier in _list_lent_modifiers(reaction, skill) for bearer in bearers
        )


def _list_lent_modifiers(reaction: React, skill: Skill) -> list[Modifier]:
    """Return the modifiers of `skill` that apply to the answered action. A typed shift replaces those of its roll."""
    own = {*OWN_SELECTORS, *[effect.does for effect in skill.effects if effect.does == "damage"]}
    own.update(each.purpose for each in reaction.changes if each.shift or (each.roll and each.roll.relative))
    if not any(effect.does in ("heal", "lose") for effect in skill.effects):
        own -= {"heal", "lose"}
    return [modifier for modifier in skill.modifiers if modifier.selector not in own]


def open_window(draft: Draft, window: str) -> None:
    for number, reaction in draft.reactions.items():
        skill = get_reaction_skill(draft, reaction)
        if reaction.verb != "reroll" and window == get_window(skill, get_reaction_timing(draft, reaction)):
            declare_reaction(draft, number, reaction)


def declare_reaction(draft: Draft, number: int, reaction: React) -> None:
    """Declare a reaction and pay for it, once."""
    if number in draft.declared_reactions:
        return
    draft.declared_reactions.add(number)
    skill, options = get_reaction_skill(draft, reaction), reaction.options
    matches: Sequence[Match] = ()
    typed_fate, sheet_fate = reaction.fate, skill.fate
    if reaction.unit:
        context = create_reaction_context(draft, reaction)
        use = build_skill_use(context, draft.units[reaction.unit], skill)
        skill, matches, options = use.skill, use.matches, context.origin.options
    cost = skill.cost if reaction.cost is None else reaction.cost
    fate = (skill.fate if typed_fate is None or skill.fate != sheet_fate else typed_fate) + reaction.boost
    reacted = Reacted(
        number, reaction.unit, reaction.verb, get_reaction_timing(draft, reaction), skill.name, reaction.target, cost,
        fate, reaction.taker, reaction.cancels, tuple(change.purpose for change in reaction.changes), reaction.reason,
        options, reaction.more_targets, reaction.cost_pool, reaction.boost,
    )  # fmt: skip
    draft.emit(reacted)
    if reaction.unit:
        pay_for_skill(draft, reacted, skill)
        end_single_uses(draft, matches)


def record_roll(
    draft: Draft,
    unit: str,
    purpose: str,
    typed_roll: Roll | None,
    basis: Basis,
    context: Context | None = None,
    matches: list[Match] | None = None,
    versus: str = "",
) -> Rolled | None:
    """Emit and return the result of `resolve_roll`, and end the single-use modifiers that it applied."""
    matches = [] if matches is None else matches
    if rolled := resolve_roll(draft, unit, purpose, typed_roll, basis, context, matches):
        draft.emit(rolled := replace(rolled, versus=versus) if versus else rolled)
        if matches:
            end_single_uses(draft, matches)
    return rolled


def resolve_roll(
    draft: Draft,
    unit: str,
    purpose: str,
    typed_roll: Roll | None,
    basis: Basis,
    context: Context | None = None,
    matches: list[Match] | None = None,
) -> Rolled | None:
    """Return the roll as its modifiers and reactions leave it, without emitting it. Emit the rolls that it replaced."""
    if not (draft.has_abilities or typed_roll or matches or "{" in basis.formula):
        return build_roll(draft, unit, purpose, None, basis)
    context, matches = context or create_context(draft, unit), [] if matches is None else matches
    if not draft.reactions:
        return build_modified_roll(context, unit, purpose, typed_roll, basis, matches)
    rerolls: list[tuple[int, React, RollChange]] = []
    shifts: list[Term] = []
    for number, reaction in draft.reactions.items():
        if reaction.boost and reaction.unit == unit and basis.grade and reaction.verb != "reroll":
            basis = replace(basis, dice_changes=(*basis.dice_changes, Term(draft.rules.fate_pool, reaction.boost)))
        for change in reaction.changes:
            if change.purpose != purpose or change.unit not in (None, unit) or (number, purpose) in draft.changed_rolls:
                continue
            draft.changed_rolls.add((number, purpose))
            if change.shift:
                shifts.append(Term(reaction.skill, change.shift))
            elif change.roll and change.roll.relative:
                amount = resolve_amount(replace(context, unit=reaction.unit), change.roll.formula)
                origin = AbilityOrigin(reaction.skill, "", reactor=reaction.unit)
                matches.append(Match(Modifier(purpose), origin, unit, amount))
            else:
                rerolls.append((number, reaction, change))
    applied = list(matches)
    rolled = build_modified_roll(context, unit, purpose, typed_roll, basis, matches)
    for number, reaction, change in rerolls:
        if rolled:
            draft.emit(replace(rolled, discarded=True))
        declare_reaction(draft, number, reaction)
        again = change.roll or (typed_roll if typed_roll and typed_roll.formula else None)
        if not (rolled := build_modified_roll(context, unit, purpose, again, basis, list(applied), f"{purpose} again")):
            raise missing_roll_error(draft, unit, purpose)
        rolled = replace(rolled, source="rerolled")
    for term in shifts:
        rolled = rolled and shift_roll(rolled, term)
    return rolled
