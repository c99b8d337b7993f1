"""Which reactions are open after an action."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from combatlog.engine.effects.skills import is_reaction_skill
from combatlog.engine.legal_checks import decide_with_checks
from combatlog.engine.reaction_fit import list_fitting_targets
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.commands import React, RollChange
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle, Unit

CANDIDATE_NUMBER = -1  # the action number of a reaction that is not recorded


def list_open_reactions(
    rules: RuleSet,
    before: Battle,
    action: Action,
    reactions: Mapping[int, React] = frozendict(),
    *,
    skills_only: bool = False,
) -> list[React]:
    """Return the legal reactions to `action`, which was played on `before` and already has `reactions`."""
    used = {(reaction.unit, reaction.verb, reaction.skill) for reaction in reactions.values()}
    candidates = [
        *(
            reaction
            for unit in before.units.values()
            for skill in list_reaction_skills(rules, unit)
            for reaction in generate_skill_reactions(rules, before, action, unit, skill)
        ),
        *(() if skills_only else _generate_verb_reactions(rules, before, action)),
    ]
    if not (candidates := [each for each in candidates if (each.unit, each.verb, each.skill) not in used]):
        return []
    known = _find_breaches(rules, before, action, reactions)
    return [
        reaction
        for reaction in candidates
        if _find_breaches(rules, before, action, {**reactions, CANDIDATE_NUMBER: reaction}) == known
    ]


def list_reaction_skills(rules: RuleSet, unit: Unit) -> list[Skill]:
    return [skill for skill in rules.get_skills(unit) if is_reaction_skill(skill)]


def generate_skill_reactions(
    rules: RuleSet, before: Battle, action: Action, unit: Unit, skill: Skill
) -> Iterator[React]:
    for target in list_fitting_targets(rules, before, action, unit, skill):
        yield React("react", action.number, unit.id, skill.name, target)


def _generate_verb_reactions(rules: RuleSet, before: Battle, action: Action) -> Iterator[React]:
    """Yield the reactions that need no skill: taking an ally's hit, stopping a move, and buying a reroll."""
    units = before.units
    contests = [
        each for each in action.events if type(each) is e.Contested and {each.source, each.target} <= set(units)
    ]
    moves = [each for each in action.events if type(each) is e.Declared and each.verb == "move" and each.unit in units]
    for verb, schema in rules.reactions.items():
        base = React(verb, action.number)
        if verb in rules.granted_verbs:
            continue
        if schema.takes_attack:
            for target in (units[contest.target] for contest in contests if contest.hit):
                for ally in before.get_team(target.side):
                    if ally.id != target.id:
                        yield replace(base, unit=ally.id, target=target.id, taker=ally.id)
        elif schema.answers == "move":
            for mover in (units[move.unit] for move in moves if units[move.unit].position):
                for other in units.values():
                    if other.side != mover.side and other.position:
                        yield replace(base, unit=other.id, target=mover.id)
        elif schema.answers == "roll" and rules.reroll_fate:
            losers = {(each.target, "evade") if each.hit else (each.source, "hit") for each in contests}
            for rolled in action.events:
                if type(rolled) is e.Rolled and rolled.source != "fixed" and (rolled.unit, rolled.purpose) in losers:
                    losers.remove((rolled.unit, rolled.purpose))
                    if units[rolled.unit].pools.get(rules.fate_pool, 0) >= rules.reroll_fate:
                        change = RollChange(rolled.purpose, rolled.unit)
                        yield replace(base, unit=rolled.unit, fate=rules.reroll_fate, changes=(change,))


def _find_breaches(
    rules: RuleSet, before: Battle, action: Action, reactions: Mapping[int, React]
) -> set[tuple[int, str]] | None:
    """Return the action number and rule of each breach, or None if the candidate reaction cannot be declared."""
    try:
        draft = decide_with_checks(rules, before, action, reactions)
    except Refused:
        return None if CANDIDATE_NUMBER in reactions else set()
    if CANDIDATE_NUMBER in reactions and CANDIDATE_NUMBER not in draft.declared_reactions:
        return None
    return {(finding.action, finding.rule) for finding in draft.hearing.findings if finding.verdict == "breach"}
