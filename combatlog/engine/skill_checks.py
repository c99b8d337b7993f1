"""Checks of what a skill allows: its targets, requirements, options and limits. A game supplies the rule ids."""

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.action_facts import ActionFacts
from combatlog.engine.effects.abilities import has_abilities
from combatlog.engine.effects.context import Context, is_attack_skill
from combatlog.engine.effects.evaluation import evaluate_predicate, find_modifiers, find_named_modifier
from combatlog.engine.effects.skills import build_skill_use, create_skill_context
from combatlog.engine.hearing import Hearing
from combatlog.engine.messages import Keyword, Message
from combatlog.engine.reactions import build_reaction_context
from combatlog.engine.recorded_actions import get_declared_skill, read_action_facts
from combatlog.engine.rules import CUSTOM_ABILITY_RULES
from combatlog.engine.targeting import get_max_targets
from combatlog.model import events as e
from combatlog.model.commands import ChangeHp
from combatlog.model.sheets import Skill
from combatlog.model.state import Unit
lazy from combatlog.engine.effects.operations import list_candidates


class SkillRuleIds(Struct, frozen=True):
    target_count: str
    target_out: str
    requirement: str
    use_limit: str


def check_declared_skill(hearing: Hearing, declared: e.Declared, ids: SkillRuleIds) -> tuple[Skill, Context | None]:
    """Check an `attack`, `use` or `move`. Return its effective skill, and its context if it has any effect clauses."""
    unit, context = hearing.units[declared.unit], None
    skill = get_declared_skill(hearing.rules, unit, declared)
    if skill.limit is not None or skill.stock is not None:
        _check_use_limit(hearing, unit, skill, declared.options, ids.use_limit)
    if (
        skill.requires
        or skill.target_filter
        or skill.modifiers
        or declared.options
        or declared.secondary
        or has_abilities(unit)
    ):
        context = create_skill_context(hearing.rules, hearing.battle, unit, skill, declared.options, declared.targets)
        if context.action and declared.attack_tags:
            context.action.tags, context.action.keywords = declared.attack_tags, None
        _check_requirements(hearing, context, unit, skill, ids.requirement)
        if declared.secondary:
            _check_secondary_targets(hearing, context, skill, declared.secondary, ids.target_count)
        skill = build_skill_use(context, unit, skill).skill
    _check_targets(hearing, context, unit, skill, declared.targets, ids.target_count)
    for target in declared.targets:
        if hearing.units[target].condition == "out" and is_attack_skill(skill):
            text = Message("{name} is out, and cannot be attacked.", name=hearing.units[target].name)
            hearing.breach(ids.target_out, text)
    return skill, context


def check_reaction_skill(hearing: Hearing, reacted: e.Reacted, ids: SkillRuleIds) -> tuple[Skill, Context]:
    """Check a reaction of a unit. Return its effective skill and its context."""
    rules, unit = hearing.rules, hearing.units[reacted.unit]
    skill = rules.find_skill(unit, reacted.skill) or Skill(reacted.skill or reacted.verb, reacted.timing)
    answered = read_answered_action(hearing, reacted)
    context = build_reaction_context(rules, hearing.battle, answered, unit, skill, reacted.options, reacted.target)
    _check_use_limit(hearing, unit, skill, reacted.options, ids.use_limit)
    _check_requirements(hearing, context, unit, skill, ids.requirement)
    if skill.once_per_attack and any(each.skill == skill.name for each in hearing.get_events(e.Reacted)):
        hearing.breach(ids.requirement, Message("{skill} has already answered this attack.", skill=skill.name))
    skill = build_skill_use(context, unit, skill).skill
    if reacted.target and reacted.skill:
        # A counterattack may be typed for the unit that it protects, and a self-only skill for the attacker.
        is_indirect = is_attack_skill(skill) or (skill.area == "self" and reacted.target == context.attacker)
        if not is_indirect or (skill.area != "self" and hearing.units[reacted.target].side != unit.side):
            _check_targets(hearing, context, unit, skill, (reacted.target, *reacted.more_targets), ids.target_count)
    return skill, context


def read_answered_action(hearing: Hearing, reacted: e.Reacted) -> ActionFacts | None:
    """Return the facts of the action that `reacted` answers, as they stand in its window."""
    commands = [
        each for each in hearing.record.commands if isinstance(each, ChangeHp) and reacted.target in each.targets
    ]
    cause = hearing.declared or (commands[-1] if commands else None)
    return read_action_facts(hearing.rules, hearing.battle, cause, hearing.segment_events) if cause else None


def _check_use_limit(hearing: Hearing, unit: Unit, skill: Skill, options: tuple[str, ...], rule: str) -> None:
    if skill.stock == 0:
        hearing.breach(rule, Message("{name} has no {item} left.", name=unit.name, item=skill.name))
    if skill.limit is None or any(option.reuse and option.name in options for option in skill.options):
        return
    if hearing.battle.get_count(skill.per, unit.id, skill.name) >= skill.limit:
        text = Message(
            "{name} has used up {skill} ({limit} a {per}).",
            name=unit.name,
            skill=skill.name,
            limit=skill.limit,
            per=Keyword(skill.per),
        )
        hearing.breach(rule, text)


def _check_requirements(hearing: Hearing, context: Context, unit: Unit, skill: Skill, rule: str) -> None:
    if not evaluate_predicate(context, skill.requires):
        hearing.breach(rule, Message("The condition for using {skill} does not hold.", skill=Keyword(skill.name)))
    for option in skill.options:
        if option.name in context.origin.options and not evaluate_predicate(context, option.requires):
            text = Message(
                "The condition for the {option} option of {skill} does not hold.",
                option=Keyword(option.name),
                skill=skill.name,
            )
            hearing.breach(rule, text)
    forbidding = find_modifiers(context, unit, "forbid")
    if forbidding and not find_named_modifier(context, unit, "ignore", ("forbid",)):
        for origin in [match.origin for match in forbidding]:
            text = Message("{cause} forbids {name} this action.", cause=Keyword(origin.label), name=unit.name)
            hearing.breach(rule if origin.rule in CUSTOM_ABILITY_RULES else origin.rule, text)


def _check_targets(
    hearing: Hearing, context: Context | None, unit: Unit, skill: Skill, targets: tuple[str, ...], rule: str
) -> None:
    if not (targets[1:] or skill.target_filter or skill.area == "self"):
        return
    maximum = get_max_targets(skill)
    if maximum is not None and len(targets) > maximum:
        text = Message(
            "{name} names {count} targets, and may name {most}.", name=unit.name, count=len(targets), most=maximum
        )
        hearing.breach(rule, text)
    for target in targets:
        is_filtered = context and not evaluate_predicate(replace(context, target=target), skill.target_filter)
        if is_filtered or (skill.area == "self" and target != unit.id):
            _report_wrong_target(hearing, skill, target, rule)


def _check_secondary_targets(
    hearing: Hearing, context: Context, skill: Skill, chosen: tuple[str, ...], rule: str
) -> None:
    effects = [effect for effect in skill.effects if effect.selection]
    is_placed = all(hearing.units[unit].position for unit in (context.unit, *chosen) if unit in hearing.units)
    allowed: set[str] = set()
    for effect in effects:
        selection = effect.selection
        if selection and not (is_placed and not any(each.does == "move" for each in skill.effects)):
            selection = replace(selection, within=None)
        units = [unit.id for unit in list_candidates(context, replace(effect, selection=selection))]
        allowed.update([unit for unit in chosen if unit in units][: selection.count if selection else None])
    for unit in chosen if effects else ():
        if unit not in allowed and unit in hearing.units:
            _report_wrong_target(hearing, skill, unit, rule)


def _report_wrong_target(hearing: Hearing, skill: Skill, target: str, rule: str) -> None:
    hearing.breach(
        rule, Message("{skill} cannot target {name}.", skill=Keyword(skill.name), name=hearing.units[target].name)
    )
