"""A skill as it stands for one use: with its options bought, and its modifiers applied."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.action_facts import AbilityOrigin, ActionFacts, TargetOutcome
from combatlog.engine.draft import Draft, GameRules
from combatlog.engine.effects.abilities import get_ability_index, has_abilities
from combatlog.engine.effects.context import Context, is_attack_skill
from combatlog.engine.effects.evaluation import (
    Match,
    build_modifier_terms,
    compute_value,
    evaluate_predicate,
    find_modifiers,
    find_named_modifier,
    list_tags,
)
from combatlog.engine.rules import MODIFIERS
from combatlog.model.events import Term, sum_terms
from combatlog.model.modifiers import Option
from combatlog.model.sheets import Effect, Skill
from combatlog.model.state import Battle, Unit

DECLINE = "decline"  # the option that skips a skill's optional operations
REACTION_OPERATIONS = ("reduce", "redirect", "negate", "reroll")
WINDOWS = ("before-check", "after-check", "damage-roll", "before-damage", "after-damage")


class SkillUse(Struct, frozen=True, gc=False):
    skill: Skill  # with options and modifiers applied
    matches: Sequence[Match] = ()
    cost_terms: tuple[Term, ...] = ()


def create_skill_context(
    rules: GameRules,
    battle: Battle,
    unit: Unit,
    skill: Skill,
    options: tuple[str, ...] = (),
    targets: Sequence[str] = (),
    typed_tags: tuple[str, ...] = (),
    draft: Draft | None = None,
) -> Context:
    """Return the context of one use of `skill`, before its check."""
    origin = AbilityOrigin(skill.name, MODIFIERS, None, skill, options)
    target = targets[0] if targets else ""
    action = ActionFacts(unit.id, skill, skill.tags, origin, None, tuple([TargetOutcome(id, id) for id in targets]))
    context = Context(rules, battle, unit.id, target, unit.id, action, draft, origin)
    is_modified = skill.modifiers or ((not draft or draft.has_abilities) and has_abilities(unit))
    unit_tags = list_tags(context, unit) if is_modified else unit.tags
    action.tags = rules.get_attack_tags(unit, unit_tags, skill, typed_tags, battle.units.get(target))
    if is_modified:
        action.keywords = None
        if added := [tag for match in find_modifiers(context, unit, "action-tag") for tag in match.modifier.names]:
            tagged = replace(skill, tags=tuple(dict.fromkeys((*added, *skill.tags))))
            action.tags = rules.get_attack_tags(unit, unit_tags, tagged, typed_tags, battle.units.get(target))
            action.keywords = None
    return context


def build_move_skill(mode: str, timing: str) -> Skill:
    """Return the skill that stands for the verb `move` where predicates test it."""
    return Skill("", timing, mode or "run", ("movement",))


def get_effective_timing(rules: GameRules, battle: Battle, unit: Unit, skill: Skill, options: tuple[str, ...]) -> str:
    """Return the timing of `get_effective_skill`, without computing the rest."""
    is_changed = "timing" in get_ability_index(rules, battle, unit).modifiers
    if not is_changed and "timing" not in [modifier.selector for modifier in skill.modifiers]:
        return skill.timing
    return get_effective_skill(rules, battle, unit, skill, options).timing


def get_effective_skill(
    rules: GameRules, battle: Battle, unit: Unit, skill: Skill, options: tuple[str, ...] = ()
) -> Skill:
    """Return `skill` with the prices of `options`, and with the cost, range, area and timing that modifiers give."""
    if not (options or skill.modifiers or has_abilities(unit)):
        return skill
    return build_skill_use(create_skill_context(rules, battle, unit, skill, options), unit, skill).skill


def build_skill_use(context: Context, unit: Unit, skill: Skill) -> SkillUse:
    for option in skill.options:
        if option.name in context.origin.options:
            skill = replace(
                skill,
                cost=skill.cost + option.cost,
                fate=skill.fate + option.fate,
                also_spends=(*skill.also_spends, "minor") if option.minor else skill.also_spends,
                limit=None if option.reuse else skill.limit,
            )
    action = context.action
    if not (skill.modifiers or has_abilities(unit) or (action and action.reaction_modifiers)):
        return SkillUse(skill)
    timings, areas = find_modifiers(context, unit, "timing"), find_modifiers(context, unit, "area")
    reaches = find_modifiers(context, unit, "reach")
    costs = find_modifiers(context, unit, "cost") if skill.name else []
    uncounted = find_named_modifier(context, unit, "ignore", ("use-limit",)) if skill.limit is not None else None
    if timings:
        skill = replace(skill, timing=timings[-1].amount)
    if areas:
        area, _, size = areas[-1].amount.partition(":")
        skill = replace(skill, area=area, size=int(size or 1))
    if reaches and (reach := get_base_reach(context, unit, skill)) is not None:
        terms = build_modifier_terms(context, reach, reaches)
        skill = replace(skill, range=max(0, reach + sum_terms(terms)))
    cost_terms: tuple[Term, ...] = ()
    if terms := build_modifier_terms(context, skill.cost, costs):
        total = skill.cost + sum_terms(terms)
        cost = max(total, min(0, skill.cost))
        cost_terms = (Term("cost", skill.cost), *terms, *[Term("floor", cost - total)] * (cost != total))
        skill = replace(skill, cost=cost)
    if uncounted:
        skill = replace(skill, limit=None)
    return SkillUse(skill, [*timings, *areas, *reaches, *costs, *filter(None, [uncounted])], cost_terms)


def get_base_reach(context: Context, unit: Unit, skill: Skill) -> int | None:
    """Return the range of `skill` as a number, or None if it is not known."""
    if skill.range != "weapon":
        return skill.range
    return compute_value(context, unit, "range") if "range" in unit.sheet else None


def can_buy_option(rules: GameRules, battle: Battle, unit: Unit, skill: Skill, option: Option) -> bool:
    """Return whether `unit` can pay for `option` now, and the option's requirement holds."""
    is_spent = skill.limit is not None and battle.get_count(skill.per, unit.id, skill.name) >= skill.limit
    if option.reuse and not is_spent:
        return False
    if option.fate and skill.fate + option.fate > unit.pools.get(rules.fate_pool, 0):
        return False
    if option.minor and battle.turn == unit.id and not rules.get_slots(battle).get("minor", True):
        return False
    return evaluate_predicate(create_skill_context(rules, battle, unit, skill, (option.name,)), option.requires)


def is_operation_due(context: Context, effect: Effect) -> bool:
    if effect.optional and DECLINE in context.origin.options:
        return False
    return effect.when is None or evaluate_predicate(context, effect.when)


def filter_area_targets(rules: GameRules, battle: Battle, unit: Unit, skill: Skill, in_area: list[Unit]) -> list[Unit]:
    """Return the able units of `in_area` that `skill` affects: all if it is indiscriminate, or else one side's."""
    context, for_allies = create_skill_context(rules, battle, unit, skill), not is_hostile(rules, skill)
    is_for_fallen = any(effect.does == "revive" for effect in skill.effects)
    return [
        each
        for each in in_area
        if each.able != is_for_fallen and (skill.indiscriminate or (each.side == unit.side) == for_allies)
        if evaluate_predicate(replace(context, target=each.id), skill.target_filter)
    ]


def is_hostile(rules: GameRules, skill: Skill) -> bool:
    """Return whether `skill` is meant for the opposing side."""
    if skill.area == "self":
        return False
    if skill.check or skill.save is not None or is_attack_skill(skill):
        return True
    return any(effect.to == "target" and _is_harmful(rules, effect) for effect in skill.effects)


def _is_harmful(rules: GameRules, effect: Effect) -> bool:
    if effect.does in ("status", "apply") and effect.status:
        return rules.get_status_category(effect.status) == "bad" or effect.status.name in rules.harmful_statuses
    return effect.does == "acted" or (effect.does == "move" and "forced" in effect.names)


def is_reaction_skill(skill: Skill) -> bool:
    """Return whether `skill` answers another action, by its timing or by its clauses."""
    return skill.timing in WINDOWS or is_reaction_only(skill)


def is_reaction_only(skill: Skill) -> bool:
    """Return whether `skill` has clauses that take effect only in answer to another action."""
    return any(effect.does in REACTION_OPERATIONS for effect in skill.effects) or (
        skill.timing in WINDOWS and bool(skill.modifiers)
    )
