"""Rebuilds the facts of an action from its recorded events, for validation and for matching reactions."""

from collections.abc import Sequence

from msgspec.structs import replace

from combatlog.engine.action_facts import ActionFacts, TargetOutcome
from combatlog.engine.attack_plan import get_attack_plan
from combatlog.engine.attack_rules import DIRECT
from combatlog.engine.draft import GameRules
from combatlog.engine.effects.context import NO_ORIGIN
from combatlog.engine.effects.skills import build_move_skill
from combatlog.model import events as e
from combatlog.model.commands import ChangeHp
from combatlog.model.sheets import Effect, Skill
from combatlog.model.state import Battle, Unit


def get_declared_skill(rules: GameRules, unit: Unit, declared: e.Declared) -> Skill:
    """Return the skill that `declared` uses, with the kind and the tags that it was declared with."""
    if declared.verb == "move":
        return build_move_skill(declared.kind, declared.timing)
    known = (
        rules.basic_attack(unit, declared.kind) if declared.verb == "attack" else rules.find_skill(unit, declared.skill)
    )
    if known and declared.timing != known.timing and known in rules.basic_skills:
        known = None
    skill = known or Skill(declared.skill, declared.timing)
    if declared.damaging and not get_attack_plan(skill.effects).is_damaging:
        skill = replace(skill, effects=(*skill.effects, Effect("damage")))
    check = skill.check or "sheet" if declared.checked else ""
    return replace(skill, kind=declared.kind, tags=declared.tags, check=check)


def read_action_facts(
    rules: GameRules, battle: Battle, cause: e.Declared | ChangeHp, events: Sequence[e.Event]
) -> ActionFacts:
    """Return the facts of the action that `cause` opened, as far as its `events` go."""
    if isinstance(cause, ChangeHp):
        kind = DIRECT if cause.does == "lose" else cause.kind or rules.kinds[0]
        user, skill, tags = "", Skill("", kind=kind, tags=cause.tags, effects=(Effect(cause.does),)), cause.tags
    else:
        user, tags = cause.unit, cause.attack_tags or cause.tags
        skill = get_declared_skill(rules, battle.units[user], cause)
    outcomes = {target: TargetOutcome(target, target) for target in cause.targets}
    action = ActionFacts(user, skill, tags, replace(NO_ORIGIN, skill=skill), None, tuple(outcomes.values()))
    for event in events:
        if isinstance(event, e.Rolled) and not event.discarded:
            if event.purpose == "hit":
                action.check = event
            elif event.purpose == "evade" and event.unit in outcomes:
                outcomes[event.unit].defence = event
        elif isinstance(event, e.Contested) and event.target in outcomes:
            outcomes[event.target].hit, outcomes[event.target].saved = event.hit, event.save and not event.hit
        elif isinstance(event, e.Reacted) and event.target in outcomes:
            outcome = outcomes[event.target]
            outcome.taker, outcome.cancelled = event.taker or outcome.taker, event.cancels or outcome.cancelled
        elif isinstance(event, e.Damaged) and event.source == user:
            for taken in [each for each in action.outcomes if each.taker == event.unit][:1]:
                taken.hp_lost = (taken.hp_lost or 0) + event.before - event.after
                taken.is_harmed |= event.amount > 0
        elif isinstance(event, e.ConditionChanged) and event.before == "able":
            for outcome in action.outcomes:
                outcome.is_felled |= outcome.taker == event.unit
    return action
