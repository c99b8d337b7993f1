"""The handlers of the verbs that units have in every game."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec.structs import astuple, replace

from combatlog.engine.action_facts import ActionFacts
from combatlog.engine.attack import resolve_action
from combatlog.engine.attack_plan import get_attack_plan
from combatlog.engine.costs import pay_for_skill
from combatlog.engine.draft import Draft
from combatlog.engine.effects.abilities import has_abilities
from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import Match, end_single_uses, find_modifiers
from combatlog.engine.effects.skills import (
    build_move_skill,
    build_skill_use,
    create_skill_context,
    get_effective_skill,
    get_effective_timing,
    is_hostile,
)
from combatlog.engine.effects.triggers import fire_event
from combatlog.engine.effects.typed_arguments import is_partly_manual, merge_typed_effects, resolve_options
from combatlog.engine.targeting import AREAS
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model.commands import Act
from combatlog.model.events import Declared, Term
from combatlog.model.sheets import Skill, find_skill
from combatlog.model.state import Unit

_get_overrides = attrgetter(
    "timing", "tags", "boost", "save", "miss", "square",
    "rolls", "amounts", "evade", "gains", "cures", "to", "push", "secondary",
)  # fmt: skip
NO_OVERRIDES = _get_overrides(Act("", ""))
MODIFIED_VERBS = ("attack", "use", "move")
NO_MATCHES: Sequence[Match] = ()
NO_TERMS: tuple[Term, ...] = ()


def declare_action(
    draft: Draft, act: Act, skill: Skill, detail: str = "", default_timing: str = "", options: tuple[str, ...] = ()
) -> Context:
    """Open the unit's turn if the action does, record the action, pay for it, and return its context.

    `default_timing` applies when neither the line nor the skill gives a timing.
    """
    rules, unit_id, verb, declared_skill = draft.rules, act.unit, act.verb, skill
    timing = skill.timing or default_timing or rules.main_timing
    if verb == "move":
        skill = build_move_skill(skill.kind, timing)
    if skill.modifiers:
        draft.has_abilities = True
    if draft.has_abilities and verb in MODIFIED_VERBS and not act.timing:
        timing = get_effective_timing(rules, draft.battle, draft.units[unit_id], skill, options) or timing
    rules.before_declaration(draft, unit_id, verb, timing)
    unit = draft.units[unit_id]
    targets = act.targets or (_list_area_targets(draft, act, unit, skill, options) if verb == "use" else ())
    context = create_skill_context(rules, draft.battle, unit, skill, options, targets, act.tags, draft)
    action = context.action
    assert action
    effective, matches, cost_terms = skill, NO_MATCHES, NO_TERMS
    if (draft.has_abilities or options) and verb in MODIFIED_VERBS:
        effective, matches, cost_terms = astuple(build_skill_use(context, unit, skill))
        if verb == "move" and has_abilities(unit):
            matches = [*matches, *find_modifiers(context, unit, "move")]
    spends = rules.get_spent_slots(draft.battle, act, timing, skill.tags)
    cost, cost_terms = (effective.cost, cost_terms) if act.cost is None else (act.cost, ())
    fate = effective.fate if act.fate is None or effective.fate != skill.fate else act.fate
    declared = Declared(
        unit_id, verb, timing, skill.name, declared_skill.kind, targets, declared_skill.tags, cost, fate + skill.boost,
        spends + effective.also_spends if spends else (), not (declared_skill.timing or skill.check), skill.check != "",
        get_attack_plan(skill.effects).is_damaging, detail, options, act.square, act.cost_pool, act.secondary,
        action.tags if action.tags != skill.tags else (), cost_terms, act.no_target,
    )  # fmt: skip
    draft.emit(declared)
    if effective is not skill:
        action.skill, action.keywords = replace(effective, timing=skill.timing), None
    action.command, draft.action = act, action
    pay_for_skill(draft, declared, effective)
    # Conditions see the battle as it is now: after the costs, and before anything that the action ends.
    context = replace(context, battle=draft.battle.copy())
    if draft.has_abilities:
        end_single_uses(draft, matches)
        if spends or verb in MODIFIED_VERBS:
            fire_event(draft, "declared", unit_id, unit_id, context.target)
    return context


def _list_area_targets(draft: Draft, act: Act, unit: Unit, skill: Skill, options: tuple[str, ...]) -> tuple[str, ...]:
    """Return the units in the area of `skill`, for a line that names no unit."""
    if act.no_target or not (act.square or skill.area in AREAS):
        return ()
    rules, battle = draft.rules, draft.battle
    skill = get_effective_skill(rules, battle, unit, skill, options)
    if act.to and any(effect.early and effect.does == "move" for effect in skill.effects):
        unit = replace(unit, position=act.to)
    if act.square:
        return tuple([target.id for target in rules.list_area_targets(battle, unit, skill, act.square)])
    if unit.position and skill.range == 0 and skill.area != "line":
        return tuple([target.id for target in rules.list_area_targets(battle, unit, skill, unit.position)])
    return ()


def use_skill(draft: Draft, act: Act) -> None:
    """Handle `attack` and `use`."""
    context: Context = draft.run_declaration(_declare_skill, act)
    action = context.action
    assert action
    if action.outcomes or _affects_user(draft, act, action):
        resolve_action(draft, context, action, act.rolls, act.evade, act.amounts)


def _declare_skill(draft: Draft, act: Act) -> Context:
    skill = _build_typed_skill(draft, draft.units[act.unit], act)
    options = resolve_options(draft.rules, skill, act.options, act.fate) if act.options or skill.options else ()
    is_early_move = act.to and any(effect.early and effect.does == "move" for effect in skill.effects)
    return declare_action(draft, act, skill, act.to if is_early_move else "", "", options)


def _affects_user(draft: Draft, act: Act, action: ActionFacts) -> bool:
    """A skill with no target affects its user, unless it is meant for an area that turns out to be empty."""
    skill = action.origin.skill or action.skill
    return not (act.no_target or act.square or (skill.area in AREAS and is_hostile(draft.rules, skill)))


def move_unit(draft: Draft, act: Act, default_timing: str = "") -> None:
    declare_action(draft, act, Skill("", act.timing), act.to, default_timing)
    if act.to:
        draft.move_unit(act.unit, act.to)


def clear_statuses(draft: Draft, act: Act, timing: str = "") -> None:
    """Remove `act.cures` from the acting unit."""
    declare_action(draft, act, Skill("", act.timing or timing), ",".join(cure.name for cure in act.cures))
    draft.rules.cure_statuses(draft, act.unit, act.cures)


def _build_typed_skill(draft: Draft, unit: Unit, act: Act) -> Skill:
    """Return the sheet's skill, with the fields of `act` overriding its own."""
    rules = draft.rules
    if act.verb == "attack":
        skill = rules.basic_attack(unit, act.kind)
    else:
        skill = rules.find_skill(unit, act.skill) or Skill(act.skill)
        if rules.basic_skills and not find_skill(unit.skills, act.skill):
            skill = _override_basic_skill(skill, act)
    kind = act.kind or skill.kind or rules.kinds[0]
    if skill.save is None and _get_overrides(act) == NO_OVERRIDES:
        return replace(skill, kind=kind)
    typed, effects = {*act.rolls, *act.amounts}, skill.effects
    if act.verb == "attack" and "damage" not in typed and ("lose" in typed or "heal" in typed):
        skill = replace(skill, effects=())
    if typed or act.gains or act.cures or act.to or act.push or act.secondary:
        effects = merge_typed_effects(Context(rules, draft.battle, unit.id), skill, act, typed)
    if act.square and not is_partly_manual(skill) and not (skill.area in AREAS or skill.options or has_abilities(unit)):
        raise Refused(tr("{skill} has no area to put on a square.", skill=skill.name or tr("A basic attack")))
    save = skill.save if act.save is None else act.save
    is_checked = "hit" in typed or (act.evade and save is None)
    if act.boost and not (skill.check or is_checked):
        raise Refused(tr("This action has no check to add dice to."))
    return replace(
        skill,
        timing=act.timing or skill.timing,
        kind=kind,
        tags=tuple(dict.fromkeys(skill.tags + act.tags)) if act.tags else skill.tags,
        check="" if save is not None or act.miss else skill.check or ("sheet" if is_checked else ""),
        save=save,
        boost=act.boost,
        effects=effects,
    )


def _override_basic_skill(skill: Skill, act: Act) -> Skill:
    """A line with another timing means a skill of the table's own, and one that states the outcome needs no check."""
    if act.timing and act.timing != skill.timing:
        return Skill(act.skill)
    return replace(skill, check="") if (act.gains or act.cures) and "hit" not in act.rolls else skill
