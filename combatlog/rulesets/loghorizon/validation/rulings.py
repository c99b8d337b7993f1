"""Checks of the publisher's rulings on skills."""

from combatlog.engine.attack_rules import DIRECT
from combatlog.engine.checks import report_misapplied
from combatlog.engine.effects.context import CLOSE_RANGE, LONG_RANGE, Context
from combatlog.engine.effects.evaluation import find_named_modifier, is_prevented
from combatlog.engine.hearing import Checks, Hearing
from combatlog.engine.messages import Keyword, Message
from combatlog.model import events as e
from combatlog.model.sheets import Skill, find_skill
from combatlog.model.state import Unit
from combatlog.rulesets.loghorizon import rules, tags
from combatlog.rulesets.loghorizon.actions import get_briefing_key
from combatlog.rulesets.loghorizon.basic_actions import REPEATABLE_IN_BRIEFING

CHECK_WINDOWS = ("before-check", "after-check")


def check_declared_rulings(
    hearing: Hearing, context: Context | None, unit: Unit, skill: Skill, declared: e.Declared
) -> None:
    if declared.options:
        check_reuse(hearing, unit, skill, declared.options)
    if unit.tags or declared.tags or declared.attack_tags[2:]:
        _check_attack_tags(hearing, unit, declared)
    if hearing.battle.phase == "briefing" and hearing.battle.get_count("scene", unit.id, get_briefing_key(skill.name)):
        is_exempt = skill.stock is not None or skill.name in REPEATABLE_IN_BRIEFING
        if not is_exempt and not (context and find_named_modifier(context, unit, "ignore", ("same-name",))):
            text = Message("{name} has already used {skill} in this briefing.", name=unit.name, skill=skill.name)
            hearing.breach(rules.SAME_NAME, text)
    for target in map(hearing.units.__getitem__, declared.targets if declared.damaging else ()):
        if not target.statuses:
            continue
        conditions = [part for status in target.statuses for part in status.condition.split(",")]
        has_range_condition = CLOSE_RANGE in conditions or LONG_RANGE in conditions
        if has_range_condition and not hearing.rules.get_range_keyword(
            unit, target, skill, declared.attack_tags or declared.tags
        ):
            text = Message("A status of {name} depends on the distance, which is not known.", name=target.name)
            hearing.unchecked(rules.STATUS_CONDITIONS, text)


def check_reuse(hearing: Hearing, unit: Unit, skill: Skill, options: tuple[str, ...]) -> None:
    if options and any(option.reuse and option.name in options for option in skill.options):
        limit = (find_skill(unit.skills, skill.name) or skill).limit
        if limit is None or hearing.battle.get_count(skill.per, unit.id, skill.name) < limit:
            hearing.breach(rules.REUSE, Message("{skill} has a use left, so there is none to buy.", skill=skill.name))


def _check_attack_tags(hearing: Hearing, unit: Unit, declared: e.Declared) -> None:
    known = find_skill(unit.skills, declared.skill) if declared.skill else None
    carried = set(declared.attack_tags) or set(declared.tags).difference(known.tags if known else ())
    for group in (tags.ELEMENTS, tags.WEAPON_TYPES):
        if len(chosen := sorted(group & carried)) > 1:
            text = Message(
                "An attack has {one} or {other}, and not both.", one=Keyword(chosen[0]), other=Keyword(chosen[1])
            )
            hearing.breach(rules.DAMAGE_TAGS, text)
        elif declared.attack_tags and not chosen and not group.isdisjoint((*unit.tags, *declared.tags)):
            report_misapplied(hearing, unit, rules.DAMAGE_TAGS)


def check_reaction_rulings(hearing: Hearing, context: Context, unit: Unit, skill: Skill, reacted: e.Reacted) -> None:
    answered, timing = context.action and context.action.answered, reacted.timing
    check_reuse(hearing, unit, skill, reacted.options)
    if reacted.verb == "reroll":
        if reacted.boost:
            hearing.breach(rules.REROLL, Message("No die can be added to a reroll."))
        return
    if not answered or reacted.verb == "block":
        return
    changes_check = reacted.boost or any(modifier.selector in ("hit", "evade") for modifier in skill.modifiers)
    precedes_action = skill.requires or any(effect.does == "negate" for effect in skill.effects)
    if timing in CHECK_WINDOWS and not answered.skill.check and (changes_check or not precedes_action):
        hearing.breach(rules.AUTOMATIC_SUCCESS, Message("This action has no check to react to."))
    purposes = {rolled.purpose for rolled in hearing.get_events(e.Rolled)}
    is_direct = answered.skill.kind == DIRECT or ("lose" in purposes and "damage" not in purposes)
    if timing in ("before-damage", "after-damage") and is_direct and not skill.while_down:
        hearing.breach(rules.DIRECT_DAMAGE, Message("{name} reacts to direct damage.", name=unit.name))
    if is_prevented(context, unit, timing):
        text = Message("This attack allows no {timing} reaction.", timing=Keyword(timing))
        hearing.breach(rules.REQUIREMENT, text)
    if not unit.able and not hearing.before.units[unit.id].able:
        hearing.breach(rules.FALLING, Message("{name} fell before this action.", name=unit.name))


def _check_no_target(hearing: Hearing, declared: e.Declared) -> None:
    if declared.no_target and not hearing.is_altered():
        for event in hearing.segment_events:
            is_gain = isinstance(event, e.StatusChanged | e.ActiveEffectChanged) and not event.before and not event.rule
            if is_gain or isinstance(event, e.Damaged | e.Healed):
                report_misapplied(hearing, hearing.units[declared.unit], rules.NO_TARGET)


RULING_OUTCOMES: Checks = {e.Declared: (_check_no_target,)}
