"""Reminders of the skills that are legal now. Play never waits for an answer to one."""

from collections.abc import Callable
from itertools import islice

from combatlog.engine.effects.skills import is_reaction_skill
from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.model.actions import Action
from combatlog.model.commands import React
from combatlog.model.events import Joined
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle
lazy from combatlog.engine import legal_actions, legal_reactions

type Reminder = tuple[str, list[str]]  # a unit's name, and the names of its skills
type AnswerableAction = tuple[Battle, Action, dict[int, React]]  # the state before it, and its reactions in effect


def list_open_skills(rules: RuleSet, battle: Battle) -> list[Reminder]:
    """Return the sheets' skills whose timing is open, and that have a legal use, in turn order."""
    reminders = []
    for unit in {each.id: each for each in (*rules.order(battle), *battle.units.values())}.values():
        if unit.able and unit.skills and (timings := rules.get_open_timings(battle, unit)):
            names = [
                skill.name
                for skill in unit.skills
                if not skill.equipment
                and (skill.timing or rules.main_timing) in timings
                and legal_actions.can_use_skill(rules, battle, unit, skill)
            ]
            reminders += [(unit.name, names)] * bool(names)
    return reminders


def find_answerable_action(
    view: BranchView, is_eligible: Callable[[Action], bool] = lambda _: True, max_distance: int | None = None
) -> AnswerableAction | None:
    """Return the latest eligible action that is not itself a reaction, among the last `max_distance` actions."""
    reactions: dict[int, React] = {}
    for ref, action in islice(view.tree.iter_ancestors(view.head), max_distance):
        if not action.reaction and is_eligible(action):
            own = {number: each for number, each in sorted(reactions.items()) if each.answers == action.number}
            return view.tree.get_state(view.tree.get_parent(ref)), action, own
        if action.reaction and not action.void:
            reactions[action.number] = action.reaction
    return None


def find_open_reactions(view: BranchView, *, skills_only: bool = False) -> list[React]:
    """Return the legal reactions to the latest action that is not itself a reaction."""
    found = find_answerable_action(view)
    return legal_reactions.list_open_reactions(view.rules, *found, skills_only=skills_only) if found else []


def list_reaction_reminders(view: BranchView) -> list[Reminder]:
    """Return the reaction skills that could still answer the latest action."""
    units = view.battle.units
    if not any(is_reaction_skill(skill) for unit in units.values() for skill in unit.skills):
        return []
    names: dict[str, dict[str, None]] = {}
    for reaction in find_open_reactions(view, skills_only=True):
        if unit := units.get(reaction.unit):
            names.setdefault(unit.name, {})[reaction.skill] = None
    return [(name, list(skills)) for name, skills in names.items()]


def list_manual_passives(action: Action) -> list[Skill]:
    """Return the constant skills with manual text that joined with `action`. No later use would show their text."""
    joiners = (event.joiner for event in action.events if isinstance(event, Joined))
    return list(dict.fromkeys(s for unit in joiners for s in unit.skills if s.timing == "constant" and s.manual))
